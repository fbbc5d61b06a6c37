import { append } from '../evidence/groups.ts';
import { equalJson, formatPointer, isJsonArray, isJsonObject, type Json, JsonNumber } from '../schema/exact-json.ts';
import { listOf } from '../schema/words.ts';
import type { Change, ChangeKind, Ignored, Plain } from './model.ts';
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
  readonly line?: number;
  readonly digests?: true;
}

/** The sightings of one change. */
type Group = [LocatedDifference, ...LocatedDifference[]];
type Scrub = (text: string) => string;

export function changeOf(kind: ChangeKind, subject: string, from?: Plain, to?: Plain): Change {
  const how = from === undefined ? 'added' : to === undefined ? 'removed' : 'changed';
  return { kind, subject, from: from ?? null, to: to ?? null, how };
}

/** A number that a double cannot hold is given as its text. */
function plainOf(value: Json, scrub: Scrub): Plain {
  if (isJsonArray(value)) return value.map((item) => plainOf(item, scrub));
  if (isJsonObject(value))
    return Object.fromEntries([...value].map(([key, item]) => [scrub(key), plainOf(item, scrub)]));
  if (!(value instanceof JsonNumber)) return value;
  const number = Number(value.text);
  return Number.isFinite(number) && equalJson(value, new JsonNumber(String(number))) ? number : value.text;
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
  sight(sighting: LocatedDifference): void {
    const { kind, file, line, at, from, to, rule } = sighting;
    if (rule) {
      this.#ignored?.push(Object.assign(this.#describe([sighting]), { rule }));
      return;
    }
    const place = JSON.stringify([kind, file, line, at.addresses(), at.name]);
    const alike = (a: Json | undefined, b: Json | undefined) => this.comparer.distance(a, b, at) === 0;
    const group = this.#places
      .get(place)
      ?.slice(0, MOST_VARIANTS)
      .find((group) => group.at(-1)?.step !== sighting.step && alike(group[0].from, from) && alike(group[0].to, to));
    if (group) {
      group.push(sighting);
    } else {
      const fresh: Group = [sighting];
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
    const { kind, at, file, line, digests } = first;
    const [from, to] = [first.from, first.to].map((value) =>
      value === undefined ? value : plainOf(value, this.#scrub),
    );
    const steps = group.flatMap(({ step }) => step ?? []);
    // Keys are scrubbed before they are escaped, which would disguise a secret that holds a slash.
    const keys = at.keys('to').map((key) => this.#scrub(String(key)));
    const pointer = kind === 'body' && line === undefined && !digests ? formatPointer(keys) : undefined;
    const names = steps.map(({ key }) => key).sort();
    const subject = kind === 'header' ? at.name : [names.join(','), file, pointer].filter(Boolean).join(' ');
    const change: { -readonly [Key in keyof Change]: Change[Key] } = changeOf(kind, subject, from, to);
    if (first.reordered) change.how = 'reordered';
    if (steps.length > 0) change.steps = steps.map(({ label }) => label);
    if (file !== undefined) change.file = file;
    if (pointer !== undefined) change.pointer = pointer;
    if (line !== undefined) change.line = line;
    if (digests) change.digests = digests;
    return change;
  }

  close(): { changes: Change[]; ignored: Ignored[]; uncompared: string[] } {
    const sighted = this.#groups.map((group) => this.#describe(group));
    return {
      changes: [...this.#changes, ...sighted],
      ignored: this.#ignored ?? [],
      uncompared: [...this.#gaps].map(([reason, list]) => `${reason}: ${listOf(list, 4)}`),
    };
  }
}

/** For a sentence about the run that `lacks` something. */
export const whichRun = (fromLacks: boolean, toLacks: boolean): string =>
  fromLacks && toLacks ? 'both runs' : fromLacks ? 'run A' : 'run B';
