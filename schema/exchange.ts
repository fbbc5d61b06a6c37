// All that conditions, quotes, the diff and the page know of a request, whatever kind of file recorded it.

import type { Body, Span } from './body.ts';
import type { StoredFile } from './sealed-run.ts';
import type { StepName } from './step-name.ts';
import type { Place } from './text.ts';

/** What a step line states: `05-get http=200 time=0.666409s size=322`, as curl's `-w` prints it, or a bare `exit=0`. */
export interface Measures {
  /** The HTTP status; 0 if no answer came. */
  readonly status?: number | undefined;
  readonly exit?: number | undefined;
  readonly durationMs?: number | undefined;
  /** Bytes received, which is not the body's length if it came compressed. */
  readonly size?: number | undefined;
  /** When it began, in epoch milliseconds. */
  readonly at?: number | undefined;
}

export interface Header {
  /** In lower case. */
  readonly name: string;
  readonly value: string;
  /** The bytes that hold its name and value. */
  readonly place: Span;
}

/** A request and its answer, or a command and its output. What its files do not say is absent. */
export interface Exchange extends Measures {
  /** Who wrote it down. Only a capture was out of the probe's reach. */
  readonly origin: 'step-files' | 'har' | 'agent-log' | 'capture';
  /** The label of its step, such as "05b-create-replay". */
  readonly label?: string | undefined;
  /**
   * The command, as shown after `$`. Like the rest of the request, it is only what the probe says, and proves nothing
   * about the answer.
   */
  readonly command?: string | undefined;
  readonly method?: string | undefined;
  /** Absolute. */
  readonly url?: string | undefined;
  readonly requestHeaders?: readonly Header[] | undefined;
  readonly requestBody?: Body | undefined;
  /** The response's headers. Empty if none were kept. */
  readonly headers: readonly Header[];
  /** The response's body, or the command's output. */
  readonly body?: Body | undefined;
  /** Bytes that its recorder put in place of the real ones. They count as masked, like the ranges in the manifest. */
  readonly substituted?: readonly Span[] | undefined;
  /** Where its status is stated or, failing that, where its evidence starts. */
  readonly place: Place;
}

/** What a run's files hold of one step. */
export interface StoredStep extends StepName {
  /** Such as "05b-create-replay". */
  readonly label: string;
  readonly files: readonly StoredFile[];
  /** In order: redirects, attempts that were tried again, and last `response`. */
  readonly exchanges: readonly Exchange[];
  /** The final answer; of a step that is not known to have made a request, the command and its output. */
  readonly response: Exchange | undefined;
  /** Other answers that the files give for the final one. A test is decided only if they all agree with `response`. */
  readonly rivals: readonly Exchange[];
  /** What the step printed. It may be the body of `response` too. */
  readonly output: Body | undefined;
}

/** What a run's files hold of its requests. */
export interface Traffic<Step extends StoredStep = StoredStep> {
  /** In the order of their numbers. */
  readonly steps: readonly Step[];
  /** Those of the steps, and then those that belong to none. */
  readonly exchanges: readonly Exchange[];
}
