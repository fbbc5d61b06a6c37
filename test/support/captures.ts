// Synthetic captures, as the proxy would write them, for tests that need no proxy.
import { formatRecord } from '../../recorder/proxy/capture/folder.ts';

export const API = 'https://api.acme.test';
export const timeOf = (second) => new Date(Date.UTC(2026, 8, 5, 13, 0, second)).toISOString();

const fieldsOf = (headers) => Object.entries(headers).map(([name, value]) => ({ name, value }));

/** The files of one session. Of each exchange, `kept` adds to its body's description, and other keys to its record. */
export function captureFiles(exchanges, session = {}) {
  const files = exchanges.flatMap(
    ({ method = 'GET', path = '/', status = 200, headers = {}, body = '', kept, ...more }, at) => {
      const [stem, time] = [`capture/${String(at + 1).padStart(4, '0')}`, timeOf(10 * (at + 1))];
      const response = {
        at: time,
        status,
        http: '2.0',
        headers: fieldsOf(headers),
        body: { size: Buffer.byteLength(body), ...kept },
      };
      const record = {
        ...{
          format: 'probeseal-capture',
          version: 1,
          session: 1,
          state: status ? 'answered' : 'failed',
          started: time,
          ended: time,
        },
        request: { method, url: API + path, http: '2.0', headers: [], body: { size: 0 } },
        ...(status && { response }),
        ...more,
      };
      return [[`${stem}.json`, formatRecord(record)], ...(body.length > 0 ? [[`${stem}.response.body`, body]] : [])];
    },
  );
  const whole = {
    ...{ format: 'probeseal-capture-session', version: 1, started: timeOf(0), allowlist: ['api.acme.test'] },
    ...{ tunnels: [], stand_ins: [], spend_cap_usd: '5', end: { at: timeOf(600), exchanges: exchanges.length } },
    ...session,
  };
  return { 'capture/session-1.json': formatRecord(whole), ...Object.fromEntries(files) };
}

/** What `probeseal step` keeps of a call of curl that began at this second. */
export const curlStep = (label, { path = '/', status = 200, headers = {}, body = '', exit = 0, second = 10 }) => ({
  [`${label}.step`]: `$ curl ${API}${path}\n> GET ${API}${path}\n${label} http=${String(status).padStart(3, '0')} time=0.100000s exit=${exit} at=${timeOf(second)}\n`,
  ...(status && {
    [`${label}.headers`]: [`HTTP/2 ${status}`, ...Object.entries(headers).map((pair) => pair.join(': ')), '', ''].join(
      '\r\n',
    ),
  }),
  [`${label}.out`]: body,
});
