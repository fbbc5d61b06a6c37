/** The operator's proxy under --notary. It passes the probe's connections on unread, and keeps the log. */
import { existsSync, readdirSync } from 'node:fs';
import type { Server, Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { formatEndpoint } from '../../evidence/proxy/endpoint.ts';
import { CAPTURE_FOLDER } from '../../schema/capture-files.ts';
import { ProbesealError } from '../../schema/errors.ts';
import type { NotaryRequest } from '../../schema/generated/notary-request.ts';
import { fingerprintOf } from '../../schema/keys.ts';
import type { HostNumber } from '../../schema/notary.ts';
import { isRecord, parseJsonQuietly } from '../../schema/plain-data.ts';
import { excerpt } from '../../schema/words.ts';
import type { CaptureOptions } from '../proxy/capture/capture.ts';
import { nextNumbers } from '../proxy/capture/folder.ts';
import { EgressLog, LOG_LEVELS } from '../proxy/log.ts';
import type { ProxySummary } from '../proxy/proxy.ts';
import { splice } from '../proxy/tunnel.ts';
import { badAnswer, collect } from './collect.ts';
import { NotaryConnection } from './connection.ts';
import type { NotarySettings } from './plan.ts';
import { PATHS } from './protocol.ts';

export interface Notarised {
  /** The statement's file. */
  readonly statement: string;
  readonly signer: string;
  readonly numbers: readonly HostNumber[];
}

export interface RelaySummary extends ProxySummary {
  readonly notarised?: Notarised;
  /** Why nothing was signed, or why the notary ended the probe. */
  readonly failure?: ProbesealError;
}

interface RelayOptions extends NotarySettings, Pick<CaptureOptions, 'credentials' | 'spendCap'> {
  /** The run's folder. */
  readonly folder: string;
  readonly log: string;
}

/** The key is asked for first, so that a wrong one costs no probe. Only the statement proves it. */
async function begin(connection: NotaryConnection, options: RelayOptions, first: NotaryRequest['first']) {
  const [claimed, expected] = [String(await connection.ask(PATHS.key)), fingerprintOf(options.publicKey)];
  if (claimed !== expected) throw badAnswer(connection, `has the key ${excerpt(claimed)}, and you gave ${expected}`);
  const credentials = options.credentials.map(({ endpoint, ...lent }) => ({ ...lent, host: formatEndpoint(endpoint) }));
  const request: NotaryRequest = { plan: options.plan, first, spendCap: options.spendCap, credentials };
  const answer = parseJsonQuietly(String(await connection.ask(PATHS.begin, JSON.stringify(request))));
  const { certificate, spki } = isRecord(answer) ? answer : {};
  if (typeof certificate === 'string' && typeof spki === 'string' && /^[\w+/]{43}=$/.test(spki)) {
    return { certificates: certificate, spki };
  }
  throw badAnswer(connection, 'sent no certificate');
}

/**
 * Writes the notary's log lines with this machine's time, which the steps use too. Settles when the notary stops
 * serving, for whatever reason.
 */
function keepLog(connection: NotaryConnection, log: EgressLog): Promise<void> {
  const input = connection.open(PATHS.log).end();
  const lines = createInterface({ input }).on('error', () => {});
  lines.on('line', (line) => {
    const parsed = parseJsonQuietly(line);
    const { level: sent, message } = isRecord(parsed) ? parsed : {};
    const level = LOG_LEVELS.find((known) => known === sent);
    if (level) log.write(level, String(message));
  });
  return new Promise((resolve) => input.on('close', resolve));
}

export async function startRelay(options: RelayOptions) {
  const { folder } = options;
  const captures = join(folder, CAPTURE_FOLDER);
  const first = nextNumbers(existsSync(captures) ? readdirSync(captures) : []);
  const connection = new NotaryConnection(options);
  const { trust, log } = await begin(connection, options, first)
    .then((trust) => ({ trust, log: new EgressLog(options.log) }))
    .catch((error) => {
      connection.close();
      throw error;
    });
  const ended = keepLog(connection, log);
  const [listeners, clients] = [new Set<Server>(), new Set<Socket>()];
  let requests = 0;

  function accept(client: Socket): void {
    requests++;
    clients.add(client.on('error', () => client.destroy()).on('close', () => clients.delete(client)));
    try {
      if (log.fault) throw log.fault;
      const stream = connection.open(PATHS.connect);
      stream.on('response', (headers) => headers[':status'] === 200 || client.destroy());
      splice(client.setNoDelay(), stream);
    } catch {
      client.destroy();
    }
  }

  async function conclude(): Promise<Omit<RelaySummary, 'requests' | 'faults'>> {
    const { path, statement } = await collect(connection, options, { folder, session: first.session });
    await ended;
    const { numbers, stopped } = statement.predicate;
    if (stopped) log.write('ERROR', `The notary ended the probe: ${stopped}`);
    const hint = `What it captured until then is signed, and is in ${captures}. Ask its owner for a higher limit.`;
    return {
      exchanges: statement.subject.filter(({ name }) => /\/\d+\.json$/.test(name)).length,
      notarised: { statement: path, signer: fingerprintOf(options.publicKey), numbers },
      ...(stopped && {
        failure: new ProbesealError('limit', `${connection.name} ended the probe: ${excerpt(stopped, 200)}`, { hint }),
      }),
    };
  }

  function lost(cause: unknown): { exchanges: number; failure: ProbesealError } {
    if (!(cause instanceof ProbesealError)) throw cause;
    log.write('ERROR', `Nothing was signed: ${cause.message}`);
    const hint = `The probe's own files and the log are in ${folder}, with no capture of this lifetime. Probe again.`;
    return {
      exchanges: 0,
      failure: new ProbesealError(cause.code, `nothing was signed: ${cause.message}`, { hint, cause }),
    };
  }

  let outcome: ReturnType<typeof conclude> | undefined;
  function settle() {
    outcome ??= conclude()
      .catch(lost)
      .finally(() => connection.close());
    return outcome;
  }
  // A notary that has ended the probe keeps its files only for a while, and the probe may run on. `close` reports a failure.
  ended.then(settle).catch(() => {});

  return {
    trust,
    ended,
    serve(listener: Server): void {
      listener.on('error', ({ message }) => log.write('ERROR', `Could not accept a connection: ${message}`));
      listeners.add(listener.on('connection', accept));
    },
    async close(): Promise<RelaySummary> {
      for (const listener of listeners) listener.close();
      for (const client of clients) client.destroy();
      const result = await settle();
      log.close();
      return { ...result, requests, faults: log.fault ? [log.fault] : [] };
    },
  };
}
