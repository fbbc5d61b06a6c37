import { eachMatch } from '../../secrets/patterns.ts';
import { LIFETIME, lifetimeIn } from '../timeline/lifetimes.ts';
import type { Block, Passage, Span, Table } from '../transcript/blocks.ts';
import { plainText } from '../transcript/read-blocks.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { isAboutAnotherRun } from '../transcript/wording.ts';

/** A sentence of the author's own, as it renders. A table's row of a label and a value is one too: "label: value". */
export interface Sentence {
  readonly text: string;
  /** An index into the transcript's text. Markup earlier in its paragraph makes it a little too low. */
  readonly start: number;
  readonly headings: readonly string[];
  readonly heading: boolean;
  /** How many lists it is in. */
  readonly depth: number;
  /** The words just before and after it, unless a heading, fence or table comes between. */
  readonly previous: string;
  readonly next: string;
  /** The index of the fence or table that it follows, with no heading between. */
  readonly afterBlock: number | undefined;
  /** What comes after its paragraph. */
  following(): readonly (Passage | Block)[];
}

const BREAK =
  /(?<!\b(?:e\.g|i\.e|etc|incl|vs|cf)|\s\d\d?(?=\. [\w`*-]{1,64}\.\w))[.!?][*_)"”]{0,4}(?=\s)|\n[ \t]{0,80}\n|\s---\s|\s(?=[-*] \*{0,2}[A-Z])/g;
/** More than a sentence needs, and a bound on the work that each one costs. */
const LONGEST_SENTENCE = 8000;
const MOST_ITEMS = 200;

/** `run 2` at the head of a title or a caption. Further into a sentence, it may only be something compared with. */
const CAPTION = new RegExp(
  String.raw`^(?:[\d.]{1,8}\s)?(?:(?:egress|proxy|sandbox|logs?|verbatim|sidecar|allowlist|of|for|from|in|the)\b|[\s,:(#—–-]){0,24}${LIFETIME}`,
  'i',
);

/** In the ordinary form, a heading is a sentence of its own. */
function* sentences({ text, start }: Pick<Span, 'text' | 'start'>): Generator<Span> {
  const heading = /^#{1,6} [^\n]{0,300}\n/.exec(text)?.[0].length ?? 0;
  let from = 0;
  const upTo = (end: number): Span[] => {
    const piece = text.slice(from, end);
    const body = piece.trim().slice(0, LONGEST_SENTENCE);
    const at = start + from + piece.length - piece.trimStart().length;
    from = end;
    return body.length > 1 ? [{ start: at, end: at + body.length, text: body }] : [];
  };
  yield* upTo(heading);
  for (const { 0: mark, index } of eachMatch(BREAK, text.slice(heading))) yield* upTo(heading + index + mark.length);
  yield* upTo(text.length);
}

const wordsOf = (part: Passage | Block | undefined): string => (part?.kind === 'paragraph' ? part.shown : '');

const rowsAsText = ({ head, rows }: Table): Pick<Span, 'text' | 'start'>[] =>
  (head.length === 2 ? [head, ...rows] : []).flatMap(([label, value]) =>
    label && value ? { text: `${label.plain}: ${value.shown}`, start: label.start } : [],
  );

/** The sentences that hold `cue`, but for those in a blockquote or in a section about another run. */
export function* ownSentences({ blocks, passages }: Transcript, cue: RegExp): Generator<Sentence> {
  const indexes = new Map(
    blocks.flatMap((one, at) => (one.kind === 'fence' || one.kind === 'table' ? [[one as Block, at]] : [])),
  );
  const parts = [...passages, ...indexes.keys()].sort((a, b) => a.start - b.start);
  let afterBlock: number | undefined;
  for (const [at, part] of parts.entries()) {
    const passage = 'shown' in part ? part : undefined;
    if (!('shown' in part)) afterBlock = indexes.get(part);
    else if (part.kind === 'heading') afterBlock = undefined;
    const texts =
      part.kind === 'table' ? rowsAsText(part) : passage ? [{ text: passage.shown, start: part.start }] : [];
    const cued = texts.filter(({ text }) => cue.test(text));
    if (cued.length === 0 || passage?.quoted || isAboutAnotherRun(part.headings)) continue;
    const context = {
      headings: part.headings,
      heading: part.kind === 'heading',
      depth: passage?.depth ?? 0,
      afterBlock,
    };
    const following = () => parts.slice(at + 1, at + 1 + MOST_ITEMS);
    for (const paragraph of cued) {
      const all = [...sentences(paragraph)].map(({ text, start }) => ({ text: text.replace(/\s+/g, ' '), start }));
      for (const [index, one] of all.entries()) {
        const [previous, next] = [
          all[index - 1]?.text ?? wordsOf(parts[at - 1]),
          all[index + 1]?.text ?? wordsOf(parts[at + 1]),
        ];
        if (cue.test(one.text)) yield { ...one, ...context, previous, next, following };
      }
    }
  }
}

/** The last `characters` of the prose that leads into a block, if any does. */
export function leadIn(blocks: readonly Block[], index: number, characters = 400): Span | undefined {
  const before = blocks[index - 1];
  if (before?.kind !== 'prose') return undefined;
  const text = before.text.slice(-characters);
  return { start: before.end - text.length, end: before.end, text };
}

export const lastSentence = (span: Span | undefined): Span | undefined => span && [...sentences(span)].at(-1);

/** The lifetime that a block is about: the one in its caption, else in the nearest heading that names one. */
export function lifetimeOf({ headings }: Pick<Block, 'headings'>, caption = ''): string | undefined {
  const titles = [plainText(caption.slice(0, 200)), ...headings.toReversed()].filter((title) =>
    /run|lifetime/i.test(title),
  );
  return titles.map((title) => lifetimeIn(CAPTION.exec(title)?.[0] ?? '')).find((name) => name !== undefined);
}

export const ABOUT_EGRESS = /\b(?:egress|proxy|tinyproxy|squid|network log)\b/i;

/** Only a heading's first words count, since a flattened one runs on. The title is about the whole run. */
export const inEgressSection = ({ headings }: Pick<Block, 'headings'>): boolean =>
  headings
    .slice(1)
    .some((words) => ABOUT_EGRESS.test(words.slice(0, 50)) || /^\W*(?:\w{1,4}\. )?network\b/i.test(words));
