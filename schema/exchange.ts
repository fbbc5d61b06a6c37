import type { Body } from './body.ts';
import type { Place } from './text.ts';

/** What a step line states: `05-get http=200 time=0.666409s size=322`, as curl's `-w` prints it, or a bare `exit=0`. */
export interface Measures {
  /** The HTTP status; 0 if curl got no answer. */
  readonly status?: number | undefined;
  readonly exit?: number | undefined;
  readonly durationMs?: number | undefined;
  /** Bytes received, which is not the body's length if it came compressed. */
  readonly size?: number | undefined;
  /** Epoch milliseconds. */
  readonly at?: number | undefined;
}

export interface Header {
  /** In lower case. */
  readonly name: string;
  readonly value: string;
  readonly place: Place;
}

/** A request and its answer, or a command and its output, as one file or one quote gives it. */
export interface Exchange extends Measures {
  /** The final response's headers. */
  readonly headers: readonly Header[];
  readonly body?: Body | undefined;
  /** The request or command, as shown after `$`. */
  readonly command?: string | undefined;
  readonly place: Place;
}
