// Judges one quote. How strictly depends on how certain its source is.

import type { Body } from '../../schema/body.ts';
import type { Place, TextFile } from '../../schema/text.ts';
import { listOf } from '../../schema/words.ts';
import { lazily } from '../../secrets/memo.ts';
import { letterPattern } from '../../secrets/patterns.ts';
import { type Context, kindOf, storedAt, type Weight, weigh } from './differences.ts';
import { blankGaps, type IsInSource } from './gaps.ts';
import { JsonJudge } from './json-quote.ts';
import type { Named, Names } from './names.ts';
import { piecesOf } from './pieces.ts';
import type { Difference, Outcome, Quotation } from './quotation.ts';
import type { Source, Sources } from './sources.ts';
import { withoutStatusLines } from './statuses.ts';
import { type Miss, type Query, type Tally, tally } from './tally.ts';
import { WordIndex } from './word-index.ts';
import { asShown } from './words.ts';

/** A source up to this size is searched as text first, which settles most quotes without the index. */
const SMALL_SOURCE = 64 * 1024;
const MOST_GUESSES = 3;
const MASK_START = /…[[(]redacted/g;
const inAWord = letterPattern(String.raw`[\p{L}\d]{2}|\d\.\d|-\d`);

const smallAmong = (sources: readonly Source[]): Source[] =>
  sources.slice(0, 16).filter(({ size }) => size <= SMALL_SOURCE);

function foundVerbatim(text: string, sources: readonly Source[]): Outcome | undefined {
  for (const source of smallAmong(sources)) {
    const stored = source.read().text;
    const at = stored.indexOf(text);
    if (at < 0) continue;
    const end = at + text.length;
    const edges = `${stored.slice(Math.max(0, at - 2), at + 1)} ${stored.slice(end - 1, end + 2)}`;
    if (!inAWord(edges).test(edges)) return { result: 'found', place: () => source.place(at) };
  }
  return undefined;
}

/** A `#` or `…` in a quote is no comment or elision if the source has it too, beside the same text. */
const isInSources = (sources: readonly Source[], atEdges: boolean): IsInSource => {
  const texts = lazily(() => smallAmong(sources).map((source) => source.read().text.trim().replace(MASK_START, '')));
  let tries = 1000;
  return (before, mark, after) =>
    tries-- > 0 &&
    texts().some(
      (text) =>
        (before ? text.includes(before + mark) : atEdges && text.startsWith(mark)) ||
        (after ? text.includes(mark + after) : atEdges && text.endsWith(mark)),
    );
};

const bodiesOf = ({ step, isFile, sources }: Named): readonly Body[] =>
  step && !isFile ? step.bodies : sources().flatMap(({ body }) => body ?? []);

/** Why a stored body gives no text. */
export function whyUnread({ whole, place }: Body): string {
  if (whole && whole.state !== 'intact') return `${place.file} is ${whole.state}`;
  return `${place.file} is ${whole && !whole.bytes ? 'too large to compare' : 'binary or compressed'}`;
}

export class Judge {
  readonly index: () => WordIndex;
  readonly #transcript: TextFile;
  readonly #names: Names;
  readonly #json: JsonJudge;
  readonly #everywhere;

  /** `exactLists` holds a quote of a list to its length and order, as the audit of a format 1 run does. */
  constructor(transcript: TextFile, sources: Sources, names: Names, exactLists: boolean) {
    this.#transcript = transcript;
    this.#names = names;
    this.#json = new JsonJudge(transcript, exactLists);
    this.index = lazily(() => new WordIndex(sources.all()));
    this.#everywhere = lazily(() => this.index().scopeOf(sources.answers()));
  }

  /** A quote of nothing but masks and elisions has no outcome. */
  judge(quotation: Quotation): Outcome | undefined {
    const { tie, named, form } = quotation;
    if (tie === 'own') return { result: 'own' };
    const isTied = tie === 'cited' || tie === 'step' || tie === 'said';
    const bodies = named.flatMap(bodiesOf);
    const json = form === 'fence' && isTied ? this.#json.compare(quotation, bodies) : undefined;
    if (json?.outcome.result === 'unread') return json.outcome;

    const agreed = json?.outcome.result === 'found' ? json : undefined;
    const shown = agreed?.rest ?? quotation.text;
    if (agreed && shown.trim() === '') return agreed.outcome;

    const sources = named.flatMap((one) => one.sources());
    const text = tie === 'cited' ? shown : withoutStatusLines(shown);
    const exact = tie === 'cited';
    const query = {
      text,
      blanked: blankGaps(text, isInSources(sources, exact)),
      exact,
      rewritten: quotation.rewritten,
    };
    if (piecesOf(query.blanked).next().done) return json?.outcome;
    const verbatim = json && !agreed ? undefined : foundVerbatim(text.trim(), sources);
    if (verbatim) return agreed?.outcome ?? verbatim;

    const outcome = this.#lookUp(quotation, query, bodies, agreed !== undefined);
    if (this.index().exhausted && outcome?.result !== 'found') {
      const reason = 'the run has more quotes and evidence than one audit can search';
      return { result: 'unread', reason, isPastLimit: true };
    }
    if (json?.overrules(outcome)) return json.outcome;
    return !outcome || outcome.result === 'found' ? (agreed?.outcome ?? outcome) : outcome;
  }

  #lookUp(quotation: Quotation, query: Query, bodies: readonly Body[], bodyAgreed: boolean) {
    const { tie, named, leads } = quotation;
    const index = this.index();
    const sources = named.flatMap((one) => one.sources());
    const sum = tally(index, query, index.scopeOf(sources));
    if (sum.misses.length === 0) return this.#found(sum);
    const anywhere = tie === 'cited' ? sum : tally(index, query, this.#everywhere());
    const isElsewhere = anywhere.misses.length === 0;
    if (isElsewhere && (!leads || sources.length === 0)) return this.#found(anywhere);

    const name = listOf(named.map((one) => one.name));
    const showsBody = sum.misses.some((miss) => kindOf(quotation, miss) === 'body');
    const unread = bodies.find((body) => body.text === undefined);
    const needsBody = sum.misses.some((miss) => kindOf(quotation, miss) !== 'header');
    if (unread && needsBody && tie !== 'beside' && tie !== 'disclaimed')
      return { result: 'unread', reason: whyUnread(unread) } as const;
    const isKept = sources.length > 0 && (bodies.length > 0 || !showsBody);
    if (!isKept && (tie === 'cited' || tie === 'step')) {
      const reason =
        sources.length > 0 ? `no stored file holds the body of ${name}` : `no readable file is stored for ${name}`;
      return { result: 'not-stored', reason } as const;
    }

    const context: Context = {
      quotation,
      sum: bodyAgreed ? { ...sum, found: sum.found + 1 } : sum,
      isJson:
        bodies.length > 0 &&
        bodies.every(({ text = '' }) => /^\s*[{[]\s*["{[\]}]/.test(text) && !/\n[{[]/.test(text.trim())),
      hasHeaders:
        sources.some(({ holds }) => holds === 'headers') || named.some(({ step }) => step?.response?.headers.length),
    };
    // A difference is only a doubt if the body was cut short, or if that part of the quote may be of another call.
    const doubts = (miss: Miss) =>
      bodies.some(({ cut }) => cut) ||
      (tie !== 'cited' &&
        (tie !== 'step' || isElsewhere || (bodyAgreed && context.isJson && miss.piece.form === 'member')));
    const weighed = (miss: Miss): Weight => {
      const weight = weigh(miss, context);
      return weight === 'firm' && doubts(miss) ? 'soft' : weight;
    };
    const isMostlyThere = 2 * sum.absent <= sum.pieces && 2 * sum.matched >= sum.words;
    const counts = isKept && (tie === 'beside' ? isMostlyThere : tie !== 'disclaimed');
    return (
      (counts ? this.#different(quotation, name, sum.misses, weighed) : undefined) ??
      (isElsewhere ? this.#found(anywhere) : undefined) ??
      (tie === 'none' || tie === 'beside' ? this.#guess(quotation, query, anywhere) : undefined) ??
      this.#unsupported(quotation, query.text, anywhere)
    );
  }

  /** Compares the quote with the one file, or the one step, that nearly all of it comes from. */
  #guess(quotation: Quotation, query: Query, anywhere: Tally): Outcome | undefined {
    const index = this.index();
    const likeliest = [...anywhere.votes].sort((a, b) => b[1] - a[1]).slice(0, MOST_GUESSES);
    const missing = new Set(anywhere.misses.map(({ piece }) => piece.start));
    for (const [source] of likeliest) {
      if (!source || source.holds === 'log') continue;
      const step = source.body?.whole || source.holds === 'headers' ? this.#names.file(source.path)?.step : undefined;
      const ofStep = step ? this.#names.ofStep(step).sources() : [];
      const sum = tally(index, query, index.scopeOf([source, ...ofStep]));
      const byWords = sum.words >= 6 && 4 * sum.matched >= 3 * sum.words;
      const byKeys = sum.absent === 0 && sum.pieces >= 2 && 2 * sum.found >= sum.pieces && sum.matched >= 3;
      const misses = sum.misses.filter(({ result, piece }) => result !== 'absent' && missing.has(piece.start));
      if ((byWords || byKeys) && misses.length > 0)
        return this.#different(quotation, source.path, misses, () => 'soft');
    }
    return undefined;
  }

  #found({ first, leftOut }: Tally): Outcome | undefined {
    const index = this.index();
    const source = first === undefined ? undefined : index.sourceAt(first);
    const offset = index.offsetAt(first ?? 0);
    const texts = leftOut.flatMap((range) => storedAt(index, range, 400)?.text ?? []).map(asShown);
    return source && { result: 'found', place: () => source.place(offset), leftOut: texts };
  }

  #different(quotation: Quotation, source: string, all: readonly Miss[], weighed: (miss: Miss) => Weight) {
    const misses = all.filter((miss) => weighed(miss) !== 'none');
    const differences = misses.map(
      (miss): Difference => ({
        kind: kindOf(quotation, miss),
        ...this.#shown(quotation, miss),
        stored: miss.at && storedAt(this.index(), miss.at),
        firm: miss.result !== 'masked' && weighed(miss) === 'firm',
      }),
    );
    // Pieces that are simply absent have no stored text to show beside them, so they are reported once.
    const [first, second] = differences;
    if (first && second && misses.every(({ result }) => result === 'absent')) {
      const quoted = differences.map((one) => one.quoted).join(' … ');
      const firm = differences.some((one) => one.firm);
      return { result: 'different', source, differences: [{ ...first, quoted, firm }] } as const;
    }
    const result = misses.every((miss) => miss.result === 'masked') ? 'masked' : 'different';
    return misses.length > 0 ? ({ result, source, differences } as const) : undefined;
  }

  #unsupported(quotation: Quotation, text: string, { words, matched, misses }: Tally): Outcome {
    const inOrder = misses.toSorted((a, b) => a.piece.start - b.piece.start);
    const shown = inOrder.map((miss) => this.#shown(quotation, miss));
    const missing = 2 * matched < words && text.length < 1000 ? text : shown.map(({ quoted }) => quoted).join(' … ');
    return { result: 'unsupported', missing, at: shown[0]?.at ?? this.#transcript.place(quotation.start) };
  }

  #shown({ form, start, text }: Quotation, { piece }: Miss): { at: Place; quoted: string } {
    const at = this.#transcript.place(start + (form === 'fence' ? piece.start : 0));
    const end = piece.end + Number(piece.form === 'member' && text[piece.end] === '"');
    return { at, quoted: text.slice(piece.start, end).trim() };
  }
}
