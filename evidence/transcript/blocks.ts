/** Indexes into the transcript's `TextFile.text`, so that `file.place(start + n)` locates any character. */
export interface Span {
  readonly start: number;
  readonly end: number;
  /** Exactly `text.slice(start, end)`. */
  readonly text: string;
}

export interface Cell extends Span {
  /** With no padding, emphasis or backticks. */
  readonly plain: string;
  /** `text` with each HTML comment blanked out, so that an index into one is an index into the other. */
  readonly visible: string;
}

interface Located extends Span {
  /** The headings above the block, outermost first. In a flattened transcript, a heading runs on into its first paragraph. */
  readonly headings: readonly string[];
}

/** `text` is what lies between the fence marks, less the language. */
export interface Fence extends Located {
  readonly kind: 'fence';
  readonly language: string;
  readonly closed: boolean;
}

export interface Table extends Located {
  readonly kind: 'table';
  readonly head: readonly Cell[];
  readonly rows: readonly (readonly Cell[])[];
}

/**
 * The text between two other blocks is `prose`, and each heading starts a new block of it. A flattened heading cannot be
 * told from the paragraph that follows it, so a heading's words are part of the prose that it opens, in both forms.
 * A comment within a table follows that table.
 */
interface Text extends Located {
  readonly kind: 'prose' | 'comment' | 'front-matter';
}

export type Block = Fence | Table | Text;
