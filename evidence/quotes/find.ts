// Every quote in a transcript, in its order.

import { lazily } from '../../secrets/memo.ts';
import type { Fence, Passage, Range, Span, Table } from '../transcript/blocks.ts';
import type { Statement } from '../transcript/statement.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { citationOf, quotationsInFence, type StepOutput } from './fences.ts';
import { inlineQuotesIn } from './inline.ts';
import { attribute, leadInOf, namesAnySource, sourcesNamedIn } from './lead-in.ts';
import type { Named, Names } from './names.ts';
import { type Pairs, pairsIn, pairsInTable } from './pairs.ts';
import type { Quotation } from './quotation.ts';

/** The section that gives the task quotes the index, and not the target. */
const TASK = /\b(?:reference|the) task\b|^\W*(?:\d+\W+)?(?:task|goal|objective)\b/i;
const CALLOUT =
  /^\W{0,4}(?:\[!\w+\]|(?:note|warning|caveat|todo|tl;dr|summary|task|verdict|disclaimer)\b[^:\n]{0,20}:)/i;
/** Columns that hold what was asked or hoped for. */
const NO_ANSWERS = /\b(?:request|command|call|sent|input|expected|documented|condition|method|args|arguments)\b/i;
const FENCE_LABEL = /^\W{0,8}(?:\$ .*\n\W{0,8})?(\d[\w-]+)/;
const SIGNATURE = /(?:^|\n|(?<=[.!?"”]) )\s*(?:—|–|--?|source:|from) ?[^\n]{1,200}$|\([^()]{1,200}\)\.?$/i;

/** Brackets that end the sentence, with no new clause on the way: `, id 7 (03-order.json).` */
const CLOSING_SOURCE = /^,(?:(?![.!?;]\s| (?:and|but|so|because|then) )[^()])*( \([^()]{1,120}\))(?:[.!?:]|$)/;

const isTask = (words: string): boolean => TASK.test(words) && !/\b(?:pass|fail)(?:ed)?\W*$/i.test(words);

/** Whether a range holds one of the run's own facts, as a header that is set in a fence or a block quote does. */
export function factsIn({ header }: Transcript): (range: Range) => boolean {
  const starts = header
    .filter(({ fact }) => fact)
    .slice(0, 100)
    .map(({ cell }) => cell.start);
  return ({ start, end }) => starts.some((at) => start <= at && at < end);
}

/** Whether a range gives the rungs of two dimensions, as a scorecard that is set in a fence does. */
function rungsIn(statements: readonly Statement[]): (range: Range) => boolean {
  const rungs = statements.filter(({ topic, value }) => topic === 'rung' && value !== undefined).slice(0, 100);
  return ({ start, end }) => new Set(rungs.flatMap(({ at, name }) => (start <= at && at < end ? name : []))).size > 1;
}

class QuotationFinder {
  readonly quotations: Quotation[] = [];
  readonly #transcript: Transcript;
  readonly #names: Names;
  /** The paragraph or heading just read, unless a fence or a table came after it. */
  #paragraph = '';
  #isTask = false;
  /** The source that the heading names. */
  #headed = (): readonly Named[] => [];
  /** The source of the section's last fence, or else the heading's. */
  #current = this.#headed;
  /** The lines of `key: value` just read, and the paragraph before them. */
  #list: (Pairs & { readonly lines: string[]; readonly intro: string }) | undefined;

  constructor(transcript: Transcript, names: Names) {
    this.#transcript = transcript;
    this.#names = names;
  }

  addFence(fence: Fence, outputs: readonly StepOutput[]): void {
    const marked = fence.language.startsWith('untrusted');
    const context = { flattened: this.#transcript.flattened, outputs, above: () => this.#above(marked) };
    for (const quotation of quotationsInFence(fence, context, this.#names)) this.quotations.push(quotation);
    const step = outputs.at(-1)?.step;
    const label = step ? '' : (FENCE_LABEL.exec(fence.text.slice(0, 2000))?.[1] ?? '');
    const named = step ? [this.#names.ofStep(step)] : sourcesNamedIn(label, this.#names);
    if (named.length > 0) this.#current = () => named;
    this.#paragraph = '';
  }

  addTable(table: Table): void {
    const { head, rows } = table;
    if (this.#namesSource(this.#paragraph)) for (const pairs of pairsInTable(table)) this.#addPairs(pairs);
    for (const row of rows) {
      const quoting = row.filter(
        ({ shown }, column) => /["`“‘]/.test(shown) && !NO_ANSWERS.test(head[column]?.plain ?? ''),
      );
      const earlier = quoting.length > 0 ? row.map(({ shown }) => shown.slice(0, 200)).join(' | ') : '';
      for (const cell of quoting) this.#addInline(cell, cell.shown, earlier);
    }
    this.#paragraph = '';
  }

  addPassage(passage: Passage): void {
    const { kind, start, end, shown, quoted } = passage;
    const span = { start, end, text: this.#transcript.file.text.slice(start, end) };
    const lines = kind === 'heading' || quoted ? [] : pairsIn(shown);
    if (lines.length === 0 && passage.depth === 0) this.endList();
    else if (lines.length > 0) {
      this.#list = { start, intro: `${this.#paragraph} ${shown.slice(0, 200)}`, lines: [], ...this.#list, end };
      for (const line of lines) this.#list.lines.push(line);
    }
    if (kind === 'heading') {
      this.#isTask = isTask(shown);
      this.#paragraph = shown;
      const words = () => passage.headings.slice(1).slice(-2).join(' ') || shown;
      this.#headed = lazily(() => sourcesNamedIn(words(), this.#names).slice(-1));
      this.#current = this.#headed;
    } else if (!quoted || CALLOUT.test(shown)) {
      if (!this.#isTask) this.#addInline(span, shown, '');
      this.#paragraph = shown;
    } else if (!this.#isTask && !isTask(leadInOf(this.#paragraph).sentence)) this.#addBlockQuote(span, shown);
  }

  endList(): void {
    if (this.#list && this.#namesSource(this.#list.intro)) this.#addPairs(this.#list);
    this.#list = undefined;
  }

  #namesSource(intro: string): boolean {
    return this.#current().length > 0 || sourcesNamedIn(intro.slice(-1000), this.#names).length > 0;
  }

  #addPairs({ start, end, lines }: Pairs): void {
    if (lines.length < 2) return;
    this.quotations.push({ form: 'block', start, end, text: lines.join('\n'), tie: 'none', named: [], unmarked: true });
  }

  #above(marked: boolean) {
    const leadIn = leadInOf(this.#paragraph);
    return attribute({ ...leadIn, current: this.#current(), marked }, this.#names);
  }

  /** Its source may be named after it, in a last line or in brackets. */
  #addBlockQuote({ start, end }: Span, shown: string): void {
    const signature = SIGNATURE.exec(shown.slice(-300))?.[0] ?? '';
    const named = sourcesNamedIn(signature, this.#names);
    const isSigned = named.length > 0 || /^\s*[—–]|https?:/.test(signature);
    const text = (isSigned ? shown.slice(0, -signature.length) : shown).replaceAll('\n', ' ');
    const above = named.length > 0 ? { tie: 'said' as const, named } : this.#above(/:$/.test(this.#paragraph));
    this.quotations.push({ form: 'block', start, end, text, ...above });
  }

  #addInline(span: Span, shown: string, row: string): void {
    let written = 0;
    for (const { start, end, text, needsSource } of inlineQuotesIn(shown)) {
      const { sentence, earlier } = leadInOf(`${shown.slice(Math.max(0, start - 1000), start)}"…"`);
      const [rest = ''] = shown.slice(end, end + 160).split(/[.!?]\s|[,;]| (?:and|but|so|because) /, 1);
      // What follows a quote may name its source or deny it, but another quote's words are not the author's.
      const around = (
        sentence + (/[.!?]["”]$/.test(shown.slice(end - 2, end)) && !/^ \(/.test(rest) ? '' : rest)
      ).replace(/"[^"]{2,}"|“[^”]+”/g, '"…"');
      const closing = CLOSING_SOURCE.exec(shown.slice(end + rest.length, end + 320))?.[1] ?? '';
      const isCitedLast =
        sourcesNamedIn(closing, this.#names).length > 0 && sourcesNamedIn(around, this.#names).length === 0;
      const surroundings = {
        sentence: isCitedLast ? around + closing : around,
        earlier: row || earlier,
        current: row ? [] : this.#headed(),
        inline: true,
      };
      if (needsSource && !namesAnySource(surroundings, this.#names)) continue;
      const attribution = attribute(surroundings, this.#names);
      if (needsSource && attribution.tie !== 'said' && attribution.tie !== 'beside') continue;
      const at = span.text.slice(written, written + 4000).indexOf(text.slice(0, 8));
      written += Math.max(0, at);
      const from = span.start + written;
      const to = Math.min(span.end, from + text.length);
      const tie = needsSource ? 'beside' : attribution.tie;
      this.quotations.push({ form: 'inline', start: from, end: to, text, ...attribution, tie });
      if (at >= 0) written += Math.min(text.length, 8);
    }
  }
}

/** `logs` are the blocks that quote a proxy's log, which the `egress` check compares. */
export function findQuotations(
  transcript: Transcript,
  outputs: ReadonlyMap<number, readonly StepOutput[]>,
  names: Names,
  logs: ReadonlySet<number>,
  statements: readonly Statement[],
) {
  const finder = new QuotationFinder(transcript, names);
  const { blocks, passages } = transcript;
  const hasFact = factsIn(transcript);
  const hasRungs = rungsIn(statements);
  let next = 0;
  for (const [index, block] of blocks.entries()) {
    for (; (passages[next]?.start ?? Infinity) < block.end; next++) {
      const passage = passages[next] as Passage;
      if (!passage.quoted || !hasFact(passage)) finder.addPassage(passage);
    }
    finder.endList();
    if (block.kind === 'table') finder.addTable(block);
    if (block.kind !== 'fence') continue;
    const hasSource = citationOf(block) !== undefined || outputs.has(block.start);
    if (hasSource || !(logs.has(index) || hasFact(block) || hasRungs(block)))
      finder.addFence(block, outputs.get(block.start) ?? []);
  }
  return finder.quotations;
}
