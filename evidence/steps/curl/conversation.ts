import { type PlacedText, spanOf } from '../../../schema/body.ts';
import type { Exchange, Header } from '../../../schema/exchange.ts';
import { HeadReader } from '../../../verifiers/core/steps/heads.ts';

export interface TracedExchange extends Exchange {
  readonly maybeProxy: boolean;
}

interface Turn {
  readonly request?: { readonly method: string; readonly target: string; readonly scheme: string | undefined };
  readonly start: number;
  readonly headers: Header[];
  readonly answer: HeadReader;
}

const REQUEST_LINE = /^([A-Z]{3,7}) (\S+) HTTP\/(\d)/;
const MOST_TURNS = 100;
const MOST_HEADERS = 1000;

/** Puts the lines of a trace, whatever its layout, together as exchanges. */
export class Conversation {
  readonly #file: PlacedText;
  readonly #turns: Turn[] = [];
  /** Of the latest connection. A trace has no other word of it. */
  #scheme: string | undefined;

  constructor(file: PlacedText) {
    this.#file = file;
  }

  #begin(start: number, request?: Turn['request']): Turn {
    const turn = { ...(request && { request }), start, headers: [], answer: new HeadReader(this.#file) };
    if (this.#turns.push(turn) > MOST_TURNS) this.#turns.shift();
    return turn;
  }

  remark(line: string): void {
    if (/^\s*Trying /.test(line)) this.#scheme = 'http';
    else if (/^(?:SSL connection|ALPN|schannel|TLSv?[ \d])/.test(line)) this.#scheme = 'https';
  }

  sent(line: string, start: number, end: number): void {
    const [, method, target = '', version] = REQUEST_LINE.exec(line) ?? [];
    const [, name, value = ''] = /^([\w-]{1,200}): ?(.*)/.exec(line) ?? [];
    const headers = this.#turns.at(-1)?.headers;
    if (method) this.#begin(start, { method, target, scheme: this.#scheme ?? (version === '1' ? undefined : 'https') });
    else if (name && headers && headers.length < MOST_HEADERS)
      headers.push({ name: name.toLowerCase(), value: value.trim(), place: spanOf(this.#file, start, end) });
  }

  /** Returns false for a line that is no part of a head. */
  received(line: string, start: number, end: number): boolean {
    const { request, answer } = this.#turns.at(-1) ?? this.#begin(start);
    return answer.take(line, start, end, request?.method === 'CONNECT');
  }

  /** A request for a tunnel is listed only if nothing came after it. */
  finish(): TracedExchange[] {
    return this.#turns.flatMap(
      ({ request, start, headers: requestHeaders, answer }, index, turns): TracedExchange | TracedExchange[] => {
        const heads = answer.finish().map((head) => ({ origin: 'step-files' as const, ...head }));
        if (!request) return heads;
        const { method, target, scheme } = request;
        if (method === 'CONNECT' && index < turns.length - 1) return [];
        const host = requestHeaders.find(({ name }) => name === 'host')?.value;
        const url =
          target.includes('://') && target[0] !== '/'
            ? target
            : scheme && host && target[0] === '/'
              ? `${scheme}://${host}${target}`
              : undefined;
        const head = heads.at(-1) ?? { origin: 'step-files', headers: [], place: this.#file.place(start) };
        return {
          ...head,
          command: `${method} ${target}`,
          method,
          url,
          requestHeaders,
          maybeProxy: method === 'CONNECT',
        };
      },
    );
  }
}
