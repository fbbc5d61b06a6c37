// Made-up services whose conventions differ from the example's, to hold the noise rules to being general.
import { createRandom } from '../../examples/random.mjs';

const CROCKFORD = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

/** For each style of id, a function that draws one. */
export const idStyles = (g) => ({
  uuid: g.uuid,
  upperUuid: () => g.uuid().toUpperCase(),
  ulid: () => `01K4${g.from(CROCKFORD)(22)}`,
  ksuid: () => `2${g.alnum(26)}`,
  nanoid: () => g.bytes(16).toString('base64url').slice(0, 21),
  cuid: () => `cm${g.lower(23)}`,
  objectId: () => `68ba${g.hex(20)}`,
  prefixed: () => `cus_${g.alnum(14)}`,
  prefixedHex: () => `AC${g.hex(32)}`,
  prefixedUlid: () => `evt-01k4${g.from(CROCKFORD.toLowerCase())(22)}`,
  snowflake: () => `18${g.from('0123456789')(17)}`,
  base64: () => g.bytes(32).toString('base64'),
  sha256: () => g.hex(64),
});

/** Pascal and camel case, numeric ids, ObjectIds, epochs in milliseconds, maps keyed by id, and shuffled keys. */
function ledgerly(g, now, facts) {
  const ids = idStyles(g);
  const invoice = 1000 + g.int(99_000);
  const line = (sku, unitPrice) => ({ _id: ids.objectId(), sku, unitPrice, updatedAt: now + g.int(900) });
  const entries = (object) => (g.int(2) ? Object.entries(object) : Object.entries(object).reverse());
  return {
    headers: {
      'X-Correlation-ID': ids.upperUuid(),
      ETag: `W/"${g.hex(2)}-${g.bytes(20).toString('base64')}"`,
      'X-RateLimit-Limit': facts.limit,
      'X-RateLimit-Remaining': g.int(60),
      'X-Response-Time': `${g.int(900)}ms`,
      'Ledgerly-Version': facts.version,
    },
    bodies: {
      invoice: Object.fromEntries(
        entries({
          InvoiceID: invoice,
          invoiceNumber: `INV-2026-${String(g.int(99_999)).padStart(6, '0')}`,
          state: facts.state,
          lines: [line('PAPER-A4', facts.price), ...facts.extra.map((sku) => line(sku, 3)), line('INK-BLK', 19)],
          selfUrl: `https://ledgerly.test/api/invoices/${invoice}?t=${now}`,
          note: `Invoice ${invoice} was issued on ${new Date(now).toUTCString()}.`,
        }),
      ),
      accounts: {
        byId: Object.fromEntries(
          entries({ [ids.objectId()]: { name: 'Cash' }, [ids.objectId()]: { name: 'Bank', open: facts.flag } }),
        ),
        tookMs: g.int(300),
      },
    },
  };
}

/** Kebab case, ULIDs, KSUIDs, nanoids, cursors, trace headers, epochs in seconds, and a body of plain text. */
function parcelwing(g, now, facts) {
  const ids = idStyles(g);
  const parcel = ids.ulid();
  const event = (kind) => ({ 'event-ref': ids.ksuid(), kind, 'occurred-at': Math.floor(now / 1000) + g.int(60) });
  const cursor = g.bytes(10 + g.int(20)).toString('base64url');
  return {
    headers: {
      traceparent: `00-${g.hex(32)}-${g.hex(16)}-01`,
      'server-timing': `db;dur=${g.int(90)}, app;dur=${g.int(900) / 10}`,
      ratelimit: `limit=${facts.limit}, remaining=${g.int(60)}, reset=${g.int(60)}`,
      link: `<https://parcelwing.test/parcels?after=${parcel}>; rel="next"`,
      'set-cookie': `lb=${g.lower(6)}; Expires=${new Date(now + 3_600_000).toUTCString()}; Secure`,
      'api-revision': facts.version,
    },
    bodies: {
      parcel: {
        parcel,
        label: `https://cdn.parcelwing.test/${ids.nanoid()}.pdf`,
        'postage-cents': facts.price,
        insured: facts.flag,
        events: ['created', ...facts.extra, 'weighed', 'sorted'].map(event),
        'next-cursor': cursor,
      },
      track: `Parcel ${parcel}\nseen ${new Date(now).toISOString()}\nstate: ${facts.state}\ndone in ${g.int(900)}ms\n`,
    },
  };
}

export const SERVICES = { ledgerly, parcelwing };

export const SERVICE_FACTS = { price: 1108, version: '2026-03-01', limit: 60, state: 'pending', flag: true, extra: [] };

/** The step files of one run of a service. */
export function serviceRun(service, seed, facts = SERVICE_FACTS) {
  const g = createRandom(`service:${seed}`);
  const now = Date.UTC(2026, 8, 5) + g.int(90 * 86_400_000);
  const files = {};
  Object.keys(service(g, now, facts).bodies).forEach((name, index) => {
    const { headers, bodies } = service(g, now + index * 1000, facts);
    const body = typeof bodies[name] === 'string' ? bodies[name] : JSON.stringify(bodies[name]);
    const all = { Date: new Date(now).toUTCString(), 'Content-Length': body.length, ...headers };
    const label = `${20 + index}-${name}`;
    files[`${label}.out`] = body;
    files[`${label}.headers`] = ['HTTP/1.1 200 OK', ...Object.entries(all).map((pair) => pair.join(': ')), '', ''].join(
      '\r\n',
    );
  });
  return files;
}
