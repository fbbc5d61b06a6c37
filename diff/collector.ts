import { append } from '../evidence/groups.ts';
import { formatPointer } from '../schema/exact-json.ts';
import { listOf } from '../schema/words.ts';
import type { Value } from './lazy-json.ts';
import type { Change, ChangeKind, Ignored, Plain } from './model.ts';
import { plainOf } from './plain.ts';
import type { Comparer, Difference } from './values.ts';

export interface StepTitle {
  /** The same whichever run comes first: the step's name, with a count if the name repeats. */
  readonly key: string;
  readonly label: string;
}

/** A difference in the evidence, and the step or file that shows it. */
export interface LocatedDifference extends Difference {
  readonly kind: Extract<ChangeKind, 'header' | 'body'>;
  readonly step?: StepTitle | undefined;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  /** It is in an event of a stream, so it has a pointer besides its line. */
  readonly event?: true;
  readonly digests?: true;
}

/** All the places that show one change. */
type Group = [LocatedDifference, ...LocatedDifference[]];
type Scrub = (text: string) => string;

export function changeOf(kind: ChangeKind, subject: string, from?: Plain, to?: Plain): Change {
  const how = from === undefined ? 'added' : to === undefined ? 'removed' : 'changed';
  return { kind, subject, from: from ?? null, to: to ?? null, how };
}

const MOST_VARIANTS = 16;

/** Collects what a diff finds in steps and files. */
export class ChangeCollector {
  readonly comparer: Comparer;
  readonly #scrub: Scrub;
  readonly #changes: Change[] = [];
  readonly #ignored: Ignored[] | undefined;
  readonly #groups: Group[] = [];
  readonly #places = new Map<string, Group[]>();
  readonly #gaps = new Map<string, string[]>();

  constructor(comparer: Comparer, scrub: Scrub, omitIgnored = false) {
    this.comparer = comparer;
    this.#ignored = omitIgnored ? undefined : [];
    this.#scrub = scrub;
  }

  add(change: Change | Ignored): void {
    if ('rule' in change) this.#ignored?.push(change);
    else this.#changes.push(change);
  }

  /** A change that several steps show, such as a new API version in every response, is kept as one. */
  addDifference(difference: LocatedDifference): void {
    const { kind, file, line, at, from, to, rule } = difference;
    if (rule) {
      this.#ignored?.push(Object.assign(this.#describe([difference]), { rule }));
      return;
    }
    const place = JSON.stringify([kind, file, line, at.addresses(), at.name]);
    const alike = (a: Value | undefined, b: Value | undefined) => this.comparer.distance(a, b, at) === 0;
    const group = this.#places
      .get(place)
      ?.slice(0, MOST_VARIANTS)
      .find((group) => group.at(-1)?.step !== difference.step && alike(group[0].from, from) && alike(group[0].to, to));
    if (group) {
      group.push(difference);
    } else {
      const fresh: Group = [difference];
      this.#groups.push(fresh);
      append(this.#places, place, fresh);
    }
  }

  /** Records that `what` was not compared. All that share a reason are listed after it, on one line. */
  skip(what: string, reason: string): void {
    append(this.#gaps, reason, what);
  }

  #describe(group: Group): Change {
    const first = group.reduce((least, next) => ((next.step?.key ?? '') < (least.step?.key ?? '') ? next : least));
    const { kind, at, file, line, event, digests } = first;
    const [from, to] = [first.from, first.to].map((value) =>
      value === undefined ? value : plainOf(value, this.#scrub),
    );
    const steps = group.flatMap(({ step }) => step ?? []);
    // Keys are scrubbed before they are escaped, which would disguise a secret that holds a slash.
    const keys = at.keys('to').map((key) => this.#scrub(String(key)));
    const pointer = kind === 'body' && (event || line === undefined) && !digests ? formatPointer(keys) : undefined;
    const names = steps.map(({ key }) => key).sort();
    const subject = kind === 'header' ? at.name : [names.join(','), file, pointer].filter(Boolean).join(' ');
    const change: { -readonly [Key in keyof Change]: Change[Key] } = changeOf(kind, subject, from?.plain, to?.plain);
    if (from?.exact || to?.exact) change.exact = { from: from?.exact ?? null, to: to?.exact ?? null };
    if (first.reordered) change.how = 'reordered';
    if (steps.length > 0) change.steps = steps.map(({ label }) => label);
    if (file !== undefined) change.file = file;
    if (pointer !== undefined) change.pointer = pointer;
    if (line !== undefined) change.line = line;
    if (digests) change.digests = digests;
    return change;
  }

  close(): { changes: Change[]; ignored: Ignored[]; uncompared: string[] } {
    const grouped = this.#groups.map((group) => this.#describe(group));
    return {
      changes: [...this.#changes, ...grouped],
      ignored: this.#ignored ?? [],
      uncompared: [...this.#gaps].map(([reason, list]) => `${reason}: ${listOf(list, 4)}`),
    };
  }
}

/** For a sentence about the run that `lacks` something. */
export const whichRun = (fromLacks: boolean, toLacks: boolean): string =>
  fromLacks && toLacks ? 'both runs' : fromLacks ? 'run A' : 'run B';

/** The names in either run, those of the later run first. */
export const union = (a: Iterable<string>, b: Iterable<string>) => [...new Set([...b, ...a])];
