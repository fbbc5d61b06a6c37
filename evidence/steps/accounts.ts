import type { Body } from '../../schema/body.ts';
import type { Exchange, Measures } from '../../schema/exchange.ts';
import type { StepName } from '../../schema/step-name.ts';
import type { Place } from '../../schema/text.ts';
import type { Capture } from '../../verifiers/core/steps/captures.ts';
import type { RunFile } from '../run-file.ts';
import type { Range } from '../transcript/blocks.ts';
import type { Twin } from './identical.ts';

export type FragmentKind = 'headers' | 'trace' | 'step-line' | 'har' | 'agent-log' | 'capture' | 'body';

/** What an exchange and a quote of one both have. */
export interface Account extends Measures {
  readonly headers: readonly { readonly name: string; readonly value: string; readonly place: Place }[];
  readonly body?: Body | undefined;
  readonly command?: string | undefined;
  readonly place: Place;
}

/** What one stored file holds of one exchange. */
export interface Fragment extends Exchange {
  readonly kind: FragmentKind;
  readonly file: RunFile;
  /** Absent if only the request can tell which step it is, as with an entry of a HAR file. */
  readonly step: StepName | undefined;
  /** The status may be a proxy's answer to CONNECT, which curl reports as `http=000`. */
  readonly maybeProxy?: boolean | undefined;
  /** The redirects and failed attempts that the file shows before it. */
  readonly earlier?: readonly Exchange[] | undefined;
  /** Of an entry of a HAR file or a log: words to name it by, and the label that it printed, if any. */
  readonly title?: string | undefined;
  readonly ownName?: StepName | undefined;
  /** Of the kind `capture`. */
  readonly capture?: Capture | undefined;
  /** All that a tool printed, of which `body` may be a part. */
  readonly output?: Body | undefined;
}

/** A fragment, before it is known which file it is of. */
export type Part = Pick<Fragment, 'kind'> & Partial<Fragment>;

export interface QuotedBody extends Range {
  readonly body: Body;
  /** It is called an excerpt, or is `processed`. */
  readonly excerpt: boolean;
  /** It comes through a pipe or after other words, so a program may have computed it from the body. */
  readonly processed: boolean;
  /** Only its position suggests that it belongs to the step. */
  readonly inferred: boolean;
}

/** A range of the transcript that shows what a step printed. */
export interface Output extends Range {
  readonly body: QuotedBody | undefined;
  /** Only its position suggests that it belongs to the step. */
  readonly inferred: boolean;
  /** The words beside it say that it came through `jq`. */
  readonly rewritten: boolean;
}

/** What the transcript says of a step in one place. */
export interface Quote extends Account {
  /** Absent for a command whose status line has no label. */
  readonly step: StepName | undefined;
  /** The step that the transcript shows just before it. */
  readonly previous: StepName | undefined;
  /** Each status that the quote states: the step line's, then that of a quoted response. */
  readonly statuses: readonly { readonly value: number; readonly place: Place; readonly inferred: boolean }[];
  /** The bodies that are, or look like, JSON. */
  readonly bodies: readonly QuotedBody[];
  readonly outputs: readonly Output[];
  /** The step whose body this one is said to repeat byte for byte. */
  readonly identicalTo?: (Twin & { readonly place: Place }) | undefined;
}
