/** One probe, at the notary: a capturing proxy with an authority and a folder of its own, and limits. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Duplex, PassThrough } from 'node:stream';
import { isCapturePath } from '../../schema/capture-files.ts';
import type { NotaryRequest } from '../../schema/generated/notary-request.ts';
import type { SigningKey } from '../../schema/keys.ts';
import { type HostNumber, signCapture } from '../../schema/notary.ts';
import { formatSize } from '../../schema/words.ts';
import { parseDestination } from '../allowlist.ts';
import type { Authority } from '../proxy/authority.ts';
import type { DialOptions } from '../proxy/dial.ts';
import { type Destination, Refusal } from '../proxy/message.ts';
import { ForwardProxy } from '../proxy/proxy.ts';
import { maskCaptures } from './mask.ts';
import type { NotaryState } from './state.ts';

/** Each request takes up to three files, and a run holds at most 10,000. */
const MOST_REQUESTS = 3000;
/** How much of the log may wait in memory for the operator to read it. */
const MOST_UNREAD_BYTES = 2 ** 20;

export interface ProbeOptions extends Omit<DialOptions, 'reachesPrivate'> {
  readonly key: SigningKey;
  readonly allowPrivate: boolean;
  readonly maxMs: number;
  /** The most bytes of records, bodies and the log together. */
  readonly maxBytes: number;
}

/** What became of a probe. It lets the notary's owner say which probe took each number. */
export interface ProbeAccount {
  readonly target: string | null;
  readonly started: string;
  readonly numbers: HostNumber[];
  readonly isSigned: boolean;
  readonly stopped: string | undefined;
}

interface Setting extends ProbeOptions {
  readonly state: NotaryState;
  readonly authority: Authority;
  /** Runs the work once that of other probes is done. */
  inTurn<T>(work: () => Promise<T>): Promise<T>;
}

export class Probe {
  /** A line of JSON for each message. It ends when the proxy has stopped. */
  readonly log = new PassThrough();
  /** Settles once the probe has ended, for whatever reason, and its raw files are gone. */
  readonly statement: Promise<Uint8Array>;
  readonly #request: NotaryRequest;
  readonly #setting: Setting;
  readonly #folder: string;
  readonly #proxy: ForwardProxy;
  readonly #started = new Date().toISOString();
  readonly #numbers = new Map<string, number>();
  readonly #ending = new AbortController();
  #stopped: string | undefined;
  #isWanted = true;
  #isSigned = false;
  #requests = 0;
  #bytes = 0;

  constructor(request: NotaryRequest, setting: Setting) {
    const { plan, first, spendCap } = request;
    const { state, authority, allowPrivate, upstreamCa, resolve, maxMs } = setting;
    const allowlist = plan.allowlist.map((entry) => parseDestination(entry));
    const credentials = request.credentials.map(({ host, ...lent }) => ({ ...lent, endpoint: parseDestination(host) }));
    const ended = new Promise((done) => this.#ending.signal.addEventListener('abort', done));
    this.#request = request;
    this.#setting = setting;
    this.#folder = state.newFolder();
    this.#proxy = new ForwardProxy({
      allowlist,
      privateAddresses: allowPrivate ? 'any' : 'none',
      upstreamCa,
      ...(resolve && { resolve }),
      log: (level, message) => this.#write(`${JSON.stringify({ level, message })}\n`),
      capture: {
        folder: join(this.#folder, 'raw'),
        tunnels: [],
        authority,
        credentials,
        spendCap,
        first,
        admit: (destination) => this.#admit(destination),
        meter: (bytes) => this.#count(bytes),
      },
    });
    const timer = setTimeout(() => this.end(`it ran for longer than the notary's limit of ${maxMs / 1000} s`), maxMs);
    this.statement = ended.then(() => this.#conclude(timer));
    // A failure is reported to whoever asks for the statement. If nobody does, it must not crash the process.
    this.statement.catch(() => {});
  }

  get hasEnded(): boolean {
    return this.#ending.signal.aborted;
  }

  get account(): ProbeAccount {
    return {
      target: this.#request.plan.target,
      started: this.#started,
      numbers: [...this.#numbers].map(([host, number]) => ({ host, number })),
      isSigned: this.#isSigned,
      stopped: this.#stopped,
    };
  }

  accept(client: Duplex): void {
    this.#proxy.accept(client);
  }

  /** `why` is for an end that the operator did not ask for. Only the first call counts. */
  end(why?: string): void {
    if (!this.hasEnded) this.#stopped = why;
    this.#ending.abort();
  }

  /** Where a signed file lies, by its path in the run. */
  locate(path: string): string | undefined {
    return isCapturePath(path) ? join(this.#folder, 'masked', path.slice(path.indexOf('/'))) : undefined;
  }

  /** Ends the probe, and leaves nothing of it but the numbers that it took. */
  async discard(): Promise<void> {
    this.#isWanted = false;
    this.end();
    await this.statement.catch(() => {});
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #write(line: string): void {
    this.#count(line.length);
    if (this.log.writableLength > MOST_UNREAD_BYTES) this.end('its operator did not read the log');
    else if (this.log.writable) this.log.write(line);
  }

  #count(bytes: number): void {
    const { maxBytes } = this.#setting;
    this.#bytes += bytes;
    if (this.#bytes > maxBytes) this.end(`its traffic passed the notary's limit of ${formatSize(maxBytes)}`);
  }

  /** A host's number is taken before its first request, so a probe that is abandoned after any answer leaves a gap. */
  #admit({ host }: Destination): void {
    if (++this.#requests > MOST_REQUESTS) this.end(`it passed the notary's limit of ${MOST_REQUESTS} requests`);
    if (this.hasEnded) throw new Refusal(403, this.#stopped ?? 'the probe has ended');
    if (!this.#numbers.has(host)) this.#numbers.set(host, this.#setting.state.nextNumber(host));
  }

  async #conclude(timer: NodeJS.Timeout): Promise<Uint8Array> {
    clearTimeout(timer);
    const { plan, credentials } = this.#request;
    const [raw, masked] = [join(this.#folder, 'raw'), join(this.#folder, 'masked')];
    try {
      const { faults } = await this.#proxy.close().finally(() => this.log.end());
      const ended = new Date().toISOString();
      if (!this.#isWanted) throw new Refusal(410, 'the probe was abandoned');
      const secrets = credentials.map(({ value }) => value);
      const subjects = await this.#setting.inTurn(() => maskCaptures(raw, masked, secrets));
      const { started, numbers } = this.account;
      const stopped =
        this.#stopped ?? (faults.length > 0 ? 'the notary could not write all of its captures' : undefined);
      const predicate = { plan, started, ended, numbers, ...(stopped && { stopped }) };
      const statement = signCapture(subjects, predicate, this.#setting.key);
      this.#isSigned = true;
      return statement;
    } finally {
      rmSync(raw, { recursive: true, force: true });
    }
  }
}
