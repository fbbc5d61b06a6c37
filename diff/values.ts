import { equalJson, JsonNumber } from '../schema/exact-json.ts';
import { align, type Matching, type Pairing } from './align.ts';
import { leewayOf, namesOf } from './identity.ts';
import { expand, isList, isMap, LARGE, LazyJson, textOf, type Value } from './lazy-json.ts';
import { Listing, MOST_LISTED, type UnlistedCounts } from './listing.ts';
import type { NoiseRule, Sides } from './model.ts';
import { noiseBetween } from './noise/noise.ts';
import type { Clocks } from './noise/times.ts';
import type { Overrides } from './overrides.ts';
import type { Position } from './position.ts';

/** Two values that are not equal. It is a change unless a `rule` sets it aside. */
export interface Difference extends Sides<Value | undefined> {
  readonly at: Position;
  readonly rule?: NoiseRule | undefined;
  readonly reordered?: boolean;
}

type Member = readonly [key: string, value: Value];

/** How much a side shows. Any quote may cut a string short, and an elided one may lack members and items too. */
export type Extent = 'whole' | 'quoted' | 'elided';

interface Walk {
  readonly extent: Sides<Extent>;
  /** Pair by content. A walk that only measures pairs by position, or nested lists would cost exponential time. */
  readonly aligned: boolean;
  /** Returns false to end the walk. */
  visit(difference: Difference): boolean;
}

const WHOLE: Sides<Extent> = { from: 'whole', to: 'whole' };

/** In characters compared while searching for pairings: a few seconds, which ordinary runs come nowhere near. */
const MOST_WORK = 60_000_000;
const WORK_FOR_A_VALUE = 40;
/** What it takes to go through a large body once, for each of its characters. */
const WORK_FOR_A_CHARACTER = 8;
/** A longer list is not first tried in order, since the noise that is found would have to be held. */
const MOST_TRIED_IN_ORDER = 1000;
/** How a quote shows that it shortens or replaces a string. */
const ELLIPSIS = /…|\.{3}|\*{3}|^[<[][^<>[\]]{1,60}[>\]]$|x{4}/i;

const unseen = (value: Value | undefined, extent: Extent): boolean =>
  value === undefined ? extent === 'elided' : extent !== 'whole' && typeof value === 'string' && ELLIPSIS.test(value);

/** Whether the shorter of two lists may only seem so. There is then no telling a changed item from its neighbour. */
export const mayLackItems = (a: readonly unknown[], b: readonly unknown[], { from, to }: Sides<Extent>): boolean =>
  a.length !== b.length && (a.length < b.length ? from : to) === 'elided';

const inOrder = (a: readonly unknown[], b: readonly unknown[]): Pairing[] =>
  (a.length > b.length ? a : b).map((_, at) => ({
    from: at < a.length ? at : undefined,
    to: at < b.length ? at : undefined,
  }));

const pick = <T>(items: readonly T[], index: number | undefined) => (index === undefined ? undefined : items[index]);

/** Compares JSON values, and texts as strings, under the noise rules. One serves a whole diff and bounds its cost. */
export class Comparer {
  readonly unlisted: UnlistedCounts = {};
  readonly #clocks: Clocks;
  readonly #overrides: Overrides;
  #work = 0;

  constructor(clocks: Clocks, overrides: Overrides) {
    this.#clocks = clocks;
    this.#overrides = overrides;
  }

  readonly exhausted = (): boolean => this.#work > MOST_WORK;

  /** Raises the limit on work for a large body, because its size alone does not mean that the search is hopeless. */
  allowFor(characters: number): void {
    if (characters > LARGE) this.#work -= WORK_FOR_A_CHARACTER * characters;
  }

  eachDifference(
    from: Value | undefined,
    to: Value | undefined,
    at: Position,
    extent: Sides<Extent>,
    visit: Walk['visit'],
  ): void {
    this.#walk(from, to, at, { extent, aligned: true, visit });
  }

  differences(from: Value | undefined, to: Value | undefined, at: Position, extent = WHOLE): Difference[] {
    const found = new Listing<Difference>(this.unlisted);
    this.eachDifference(from, to, at, extent, found.add);
    return found.items;
  }

  /** The number of changes between two values, or `most` if that is fewer. */
  distance(from: Value | undefined, to: Value | undefined, at: Position, most = 1, extent = WHOLE): number {
    let count = 0;
    this.#walk(from, to, at, { extent, aligned: false, visit: ({ rule }) => rule !== undefined || ++count < most });
    return count;
  }

  /** Applies the user's --ignore and --keep to what the noise rules decided about a difference. */
  judge(difference: Difference): Difference {
    const option = this.#overrides.empty ? undefined : this.#overrides.optionFor(difference.at.addresses());
    return option ? { ...difference, rule: option === 'keep' ? undefined : (difference.rule ?? 'option') } : difference;
  }

  #noise(a: string, b: string, name: string, parent: string): NoiseRule | undefined {
    this.#work += 4 * WORK_FOR_A_VALUE + a.length + b.length;
    if (Math.max(a.length, b.length) > LARGE) return undefined;
    return noiseBetween(a, b, { name, parent, clocks: this.#clocks });
  }

  #walk(from: Value | undefined, to: Value | undefined, at: Position, walk: Walk): boolean {
    this.#work += WORK_FOR_A_VALUE;
    if (from === to) return true;
    if (from instanceof LazyJson || to instanceof LazyJson) {
      if (from === undefined || to === undefined) return this.#leaves(from, to, at, walk);
      if (from instanceof LazyJson && to instanceof LazyJson && from.text === to.text) return true;
      this.#work += [from, to].reduce<number>(
        (sum, side) => sum + (side instanceof LazyJson ? side.text.length : 0),
        0,
      );
      return this.#walk(expand(from), expand(to), at, walk);
    }
    if (isMap(from) && isMap(to)) return this.#objects(from, to, at, walk);
    if (isList(from) && isList(to)) return this.#arrays(from, to, at, walk);
    return this.#leaves(from, to, at, walk);
  }

  /** Two values that cannot be compared part by part. */
  #leaves(from: Value | undefined, to: Value | undefined, at: Position, walk: Walk): boolean {
    if (from instanceof JsonNumber && to instanceof JsonNumber && equalJson(from, to)) return true;
    let rule: NoiseRule | undefined;
    if (typeof from === 'string' && typeof to === 'string') rule = this.#noise(from, to, at.name, at.parent);
    if (from instanceof JsonNumber && to instanceof JsonNumber)
      rule = this.#noise(from.text, to.text, at.name, at.parent);
    if (!rule && (unseen(from, walk.extent.from) || unseen(to, walk.extent.to))) return true;
    return walk.visit(this.judge({ at, from, to, rule }));
  }

  /** The noise between two values taken in order, or nothing if there is a change. */
  #onlyNoise(from: Value, to: Value, at: Position, extent: Sides<Extent>): Difference[] | undefined {
    const noise: Difference[] = [];
    const visit = (difference: Difference) => difference.rule !== undefined && noise.push(difference) > 0;
    return this.#walk(from, to, at, { extent, aligned: false, visit }) ? noise : undefined;
  }

  #arrays(a: readonly Value[], b: readonly Value[], at: Position, walk: Walk): boolean {
    const { extent } = walk;
    // Most lists have not changed, and then need no search.
    const tried = walk.aligned && a.length === b.length && a.length <= MOST_TRIED_IN_ORDER;
    const noise = tried ? this.#onlyNoise(a, b, at, extent) : undefined;
    if (noise) return noise.every(walk.visit);
    const lacksItems = mayLackItems(a, b, extent);
    const matching: Matching<Value> = {
      distance: (from, to, most, i, j) => {
        const distance = this.distance(from, to, at.below(i, j), most, extent);
        return lacksItems && distance > 0 ? Number.POSITIVE_INFINITY : distance;
      },
      text: textOf,
      exhausted: this.exhausted,
      identity: { namesOf, leewayOf },
    };
    if (!walk.aligned) this.#work += a.length + b.length;
    const pairs = walk.aligned ? align(a, b, matching) : inOrder(a, b);
    if (pairs.some(({ moved }) => moved) && !lacksItems) {
      const [from, to] = Math.max(a.length, b.length) > MOST_LISTED ? [null, null] : [a, b];
      walk.visit(this.judge({ at, from, to, reordered: true }));
    }
    return pairs.every(({ from, to }) => {
      if (lacksItems && (from === undefined || to === undefined)) return true;
      return this.#walk(pick(a, from), pick(b, to), at.below(from ?? to ?? 0, to ?? from ?? 0), walk);
    });
  }

  #objects(a: ReadonlyMap<string, Value>, b: ReadonlyMap<string, Value>, at: Position, walk: Walk): boolean {
    const onlyB: Member[] = [];
    for (const [key, to] of b) {
      if (!a.has(key)) onlyB.push([key, to]);
      else if (!this.#walk(a.get(key), to, at.below(key, key), walk)) return false;
    }
    if (onlyB.length === 0 && a.size === b.size) return true;
    const onlyA = [...a].filter(([key]) => !b.has(key));
    this.#work += a.size;
    // Members with different keys pair only if the keys are ids or times, as in a map of orders by id.
    const keyRule = (from: string, to: string) =>
      this.#noise(from, to, 'item', '') ?? this.#noise(from, to, at.name, '');
    const matching: Matching<Member> = {
      distance: ([keyA, from], [keyB, to], most) =>
        keyRule(keyA, keyB)
          ? this.distance(from, to, at.below(keyA, keyB), most, walk.extent)
          : Number.POSITIVE_INFINITY,
      text: ([key, value]) => `${textOf(value)} ${key}`,
      exhausted: this.exhausted,
      unordered: true,
    };
    const pairs = walk.aligned ? align(onlyA, onlyB, matching) : inOrder(onlyA, onlyB);
    return pairs.every((pair) => {
      const [[keyA, from] = [], [keyB, to] = []] = [pick(onlyA, pair.from), pick(onlyB, pair.to)];
      const below = at.below(keyA ?? keyB ?? '', keyB ?? keyA ?? '');
      if (keyA === undefined || keyB === undefined) return this.#walk(from, to, below, walk);
      const renamed = this.judge({ at: below, from: keyA, to: keyB, rule: keyRule(keyA, keyB) });
      return walk.visit(renamed) && this.#walk(from, to, below, walk);
    });
  }
}
