import { type Endpoint, formatEndpoint } from '../../../evidence/proxy/endpoint.ts';
import type { CaptureSession } from '../../../schema/generated/capture-session.ts';
import { covers } from '../../allowlist.ts';
import type { Authority } from '../authority.ts';
import { askingForDecodable } from '../codings.ts';
import { type Credential, lending } from '../credentials/lending.ts';
import type { Answer, Destination, Layer, Request, Send } from '../message.ts';
import { Ledger } from '../payments/ledger.ts';
import { ExchangeCapture } from './exchange.ts';
import { CaptureFolder, type FolderOptions } from './folder.ts';

export interface CaptureOptions extends FolderOptions {
  /** Where the records go. No probe may be able to write there. */
  readonly folder: string;
  readonly authority: Authority;
  /** Hosts to pass through unread. */
  readonly tunnels: readonly Endpoint[];
  readonly credentials: readonly Credential[];
  /** In US dollars, such as "2.50". */
  readonly spendCap: string;
  /** Called before each exchange is recorded or sent, and may throw a `Refusal`. */
  readonly admit?: (destination: Destination) => void;
}

/**
 * All that the proxy does to an exchange that it can read. It is recorded as the probe sees it, with stand-ins and
 * never real credentials.
 */
export class Capture {
  readonly authority: Authority;
  readonly #tunnels: readonly Endpoint[];
  readonly #folder: CaptureFolder;
  readonly #ledger: Ledger;
  readonly #lend: Layer;
  readonly #admit: CaptureOptions['admit'];
  readonly #open = new Set<ExchangeCapture>();

  constructor(options: CaptureOptions, allowlist: readonly Endpoint[]) {
    const { folder, authority, tunnels, credentials, spendCap, admit } = options;
    this.#admit = admit;
    this.authority = authority;
    this.#tunnels = tunnels;
    this.#ledger = new Ledger(spendCap);
    this.#lend = lending(credentials);
    const session: CaptureSession = {
      format: 'probeseal-capture-session',
      version: 1,
      started: new Date().toISOString(),
      allowlist: allowlist.map(formatEndpoint),
      tunnels: tunnels.map(formatEndpoint),
      stand_ins: credentials.map(({ name, endpoint }) => `${name}@${formatEndpoint(endpoint)}`),
      spend_cap_usd: spendCap,
    };
    this.#folder = new CaptureFolder(folder, session, options);
  }

  /** Nothing for a host that is tunnelled. */
  layerFor(destination: Destination): Layer | undefined {
    return covers(this.#tunnels, destination) ? undefined : (request, next) => this.#pass(request, next);
  }

  async close(): Promise<{ exchanges: number; fault: unknown }> {
    await Promise.all([...this.#open].map((exchange) => exchange.finish()));
    this.#folder.close();
    return this.#folder;
  }

  async #pass(request: Request, next: Send): Promise<Answer> {
    this.#admit?.(request.destination);
    const exchange = new ExchangeCapture(this.#folder, request);
    this.#open.add(exchange);
    request.over.addEventListener('abort', () => exchange.finish().then(() => this.#open.delete(exchange)));
    const lent: Send = async (paid) => {
      exchange.notePayments();
      return this.#lend({ ...paid, headers: askingForDecodable(paid.headers) }, next);
    };
    return exchange.send((tapped) => this.#ledger.pass(tapped, lent));
  }
}
