import type { Place } from '../../schema/text.ts';
import type { Quote, QuotedBody } from '../steps/accounts.ts';
import type { Range } from '../transcript/blocks.ts';
import type { Named } from './names.ts';

/** How a quote's source is known. This decides whether a difference from the source is an error or only a doubt. */
type Tie =
  /** By `from=`. */
  | 'cited'
  /** It goes with a step line. */
  | 'step'
  /** The words beside it name a step or a file, and say that it is from there. */
  | 'said'
  /** A step or a file is only named beside it. */
  | 'beside'
  /** Nothing is named. Its source is the one file that nearly all of it comes from, if there is one. */
  | 'none'
  /** The words beside it say that it is no stored answer, as of a request or an example. No source is guessed. */
  | 'disclaimed'
  /** `from=none`. */
  | 'own';

export interface Attribution {
  readonly tie: Tie;
  readonly named: readonly Named[];
  /** The words beside the quote are about this very source, so finding the quote in another file is not enough. */
  readonly leads?: boolean;
  /** It came through a program such as `jq`, which may give a value another key. */
  readonly rewritten?: boolean;
}

/** A range of the transcript that shows the target's words or output. */
export interface Quotation extends Range, Attribution {
  readonly form: 'fence' | 'block' | 'inline';
  /** Of a fence, the text at `start`. Of prose, the text as it renders. */
  readonly text: string;
  /** Nothing marks it as a quote, so it counts only where it is so like a stored file that it differs from it. */
  readonly unmarked?: boolean;
  /** The step line that it goes with, and the JSON that was read from it there. */
  readonly line?: { readonly label: string; readonly quote: Quote; readonly body: QuotedBody | undefined } | undefined;
}

/** One thing that a quote shows and its source does not. */
export interface Difference {
  readonly kind: 'body' | 'header' | 'text';
  /** Into the quote, if it was compared as JSON. */
  readonly pointer?: string;
  readonly at: Place;
  readonly quoted: string;
  /** What the source has instead, and where. Absent if it has nothing like it. */
  readonly stored?: { readonly text: string; readonly place: Place } | undefined;
  /** No honest way of quoting explains it. */
  readonly firm: boolean;
}

export type Outcome =
  /** `leftOut` is what the source has at each elision in a run of words. */
  | { readonly result: 'found'; place(): Place; readonly leftOut?: readonly string[] }
  /** `masked` means that the quote shows a value where its source has a mask. */
  | { readonly result: 'different' | 'masked'; readonly source: string; readonly differences: readonly Difference[] }
  /** Its source is named, but was not kept; or was kept, but cannot be compared. */
  | { readonly result: 'not-stored' | 'unread'; readonly reason: string; readonly isPastLimit?: boolean }
  /** `missing` is the part of it that no stored file has. */
  | { readonly result: 'unsupported'; readonly missing: string; readonly at: Place }
  | { readonly result: 'own' };

export type JudgedQuote = Quotation & Outcome;
