/** Indexes into the transcript's `TextFile.text`, so that `file.place(start + n)` locates any character. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Span extends Range {
  /** Exactly `text.slice(start, end)`. */
  readonly text: string;
}

export interface Cell extends Span {
  /** As it renders: with no markup or hidden words, though code keeps its backticks. */
  readonly shown: string;
  /** `shown` with no backticks, and single spaces. */
  readonly plain: string;
  /** `text` with each HTML comment blanked out, so that an index into one is an index into the other. */
  readonly visible: string;
}

interface Located extends Span {
  /** The headings above the block, outermost first. Where one ends in a flattened transcript is a guess. */
  readonly headings: readonly string[];
}

/** `text` is what lies between the fence marks, less the info string. Indented code is a fence with no info string. */
export interface Fence extends Located {
  readonly kind: 'fence';
  /** All that follows the opening mark, as written: "json from=04-poll". */
  readonly info: string;
  /** The first word of `info`, in lower case, unless that is a setting such as `from=`. */
  readonly language: string;
  readonly closed: boolean;
}

export interface Table extends Located {
  readonly kind: 'table';
  readonly head: readonly Cell[];
  readonly rows: readonly (readonly Cell[])[];
}

/**
 * The text between two other blocks is `prose`. Each heading starts a new block of it, and is a part of that block.
 * A `comment` is what a reader does not see: an HTML comment, or a block within a hidden element. One within a table follows it.
 */
interface Text extends Located {
  readonly kind: 'prose' | 'comment' | 'front-matter';
}

export type Block = Fence | Table | Text;

/** A heading, a paragraph or a list item's text. */
export interface Passage extends Range {
  readonly kind: 'heading' | 'paragraph';
  /** As it renders, with its line breaks: with no markup or hidden words, though code keeps its backticks. */
  readonly shown: string;
  /** How many lists it is in. */
  readonly depth: number;
  /** It is in a blockquote, so the words may be someone else's. */
  readonly quoted: boolean;
  readonly headings: readonly string[];
}
