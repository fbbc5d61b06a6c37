// The names that a rubric gives to the parts of a judgement, as a transcript may spell them.

import { foldName } from '../../rubric/names.ts';
import type { Rubric } from '../../rubric/read.ts';
import { onceForEach, remembering } from '../../secrets/memo.ts';
import { eachMatch } from '../../secrets/patterns.ts';
import { Labels } from './fields.ts';

/** The source of a pattern for `Labels`. */
const sourceOf = (name: string): string =>
  foldName(name)
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    .replaceAll('-', ' ');

const LONGEST_NAME = 80;

/** One of a rubric's tables, in which each thing is known by its name and by its label. */
export class RubricNames {
  readonly all: readonly string[];
  readonly sources: readonly string[];
  readonly #byWords: ReadonlyMap<string, string>;
  readonly #labels: Labels;

  constructor(table: Readonly<Record<string, object>> = {}) {
    this.all = Object.keys(table);
    const labelled = Object.entries(table).flatMap(([name, rule]) =>
      'label' in rule && typeof rule.label === 'string' ? [[rule.label, name] as const] : [],
    );
    const spellings = [...labelled, ...this.all.map((name) => [name, name] as const)].filter(
      ([words]) => words.trim() !== '' && words.length <= LONGEST_NAME,
    );
    this.#byWords = new Map(spellings.map(([words, name]) => [foldName(words), name]));
    this.sources = [...this.#byWords.keys()].sort((a, b) => b.length - a.length).map(sourceOf);
    this.#labels = new Labels([...this.sources, '(?!)']);
  }

  /** The rubric's own spelling, if `words` are one of these names. */
  readonly get = remembering((words) => this.#byWords.get(foldName(words)));

  /** Each of these names in `text`, with the words before and after it. */
  *within(text: string): Generator<{ name: string; index: number; before: string; after: string }> {
    for (const { 0: words, index } of eachMatch(this.#labels.anywhere, text)) {
      const name = this.get(words);
      const end = index + words.length;
      if (name)
        yield { name, index, before: text.slice(Math.max(0, index - 160), index), after: text.slice(end, end + 160) };
    }
  }

  isIn(text: string): boolean {
    return this.#labels.isIn(text) && !this.within(text).next().done;
  }
}

export interface Vocabulary {
  readonly rubric: Rubric | undefined;
  readonly rung: RubricNames;
  readonly bonus: RubricNames;
  readonly finding: RubricNames;
  readonly verdict: RubricNames;
  readonly blocker: RubricNames;
}

const readVocabulary = (rubric: Rubric | undefined): Vocabulary => ({
  rubric,
  rung: new RubricNames(rubric?.dimensions),
  bonus: new RubricNames(rubric?.bonuses),
  finding: new RubricNames(rubric?.findings),
  verdict: new RubricNames(rubric?.verdicts),
  blocker: new RubricNames(rubric?.blockers),
});
const vocabularyOfRubric = onceForEach<Rubric, Vocabulary>(readVocabulary);

export const vocabularyOf = (rubric: Rubric | undefined): Vocabulary =>
  rubric ? vocabularyOfRubric(rubric) : readVocabulary(undefined);
