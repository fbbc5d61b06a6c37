import { excerpt, listOf } from '../schema/words.ts';
import { foldName, lookUp } from './names.ts';
import type { Rubric } from './read.ts';
import type { Judgement } from './scorecard.ts';

export type Topic = 'verdict' | 'blocker' | 'rung' | 'bonus' | 'finding';

/** One way in which a judgement does not fit a rubric. */
export interface Misfit<Code extends string = string> {
  readonly code: Code;
  /** What it is about; `name` is a dimension's, a bonus's or a finding's. */
  readonly topic: Topic;
  readonly name: string;
  readonly message: string;
  readonly claimed: string;
  /** What the rubric allows. */
  readonly allowed: string;
  /** The rubric merely does not know it, which is no fault if the rubric is partial. */
  readonly unknown: boolean;
}

export type ScoreCode =
  'missing-dimension' | 'unknown-dimension' | 'off-ladder' | `${'unknown' | 'repeated'}-${'bonus' | 'finding'}`;
export type VerdictCode = 'unknown-verdict' | 'unknown-blocker' | 'no-blocker' | 'condition';

export const choices = (items: readonly string[]): string =>
  listOf(items, 16).replace(/ and (?=\S+$)/, ' or ') || 'none';

export const rungsByName = ({ rungs }: Judgement): Map<string, number> =>
  new Map(Array.from(rungs, ([name, points]) => [foldName(name), points]));

/** A judgement may name thousands of things that a rubric lacks, so the list of what it has is made once. */
function unknownTo(table: object | undefined, topic: Topic, noun: string = topic) {
  const allowed = choices(Object.keys(table ?? {}));
  return <Code extends string>(code: Code, name: string): Misfit<Code> => {
    const claimed = excerpt(name);
    return { code, topic, name, message: `the rubric has no ${noun} \`${claimed}\``, claimed, allowed, unknown: true };
  };
}

function* rungMisfits({ dimensions }: Rubric, judgement: Judgement): Generator<Misfit<ScoreCode>> {
  const rungs = rungsByName(judgement);
  for (const [name, dimension] of Object.entries(dimensions)) {
    const points = rungs.get(foldName(name));
    if (dimension.rungs.some((rung) => rung.points === points)) continue;
    const about = {
      topic: 'rung',
      name,
      allowed: choices(dimension.rungs.map((rung) => String(rung.points))),
    } as const;
    yield points === undefined
      ? { ...about, code: 'missing-dimension', message: `\`${name}\` has no rung`, claimed: 'nothing', unknown: false }
      : {
          ...about,
          code: 'off-ladder',
          message: `${points} is not a rung of \`${name}\``,
          claimed: `${points}`,
          unknown: true,
        };
  }
  const unknown = unknownTo(dimensions, 'rung', 'dimension');
  for (const name of judgement.rungs.keys()) if (!lookUp(dimensions, name)) yield unknown('unknown-dimension', name);
}

function* adjustmentMisfits(topic: 'bonus' | 'finding', table: Rubric['bonuses'], names: readonly string[]) {
  const unknown = unknownTo(table, topic);
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(foldName(name))) {
      const message = `the ${topic} \`${excerpt(name)}\` is counted more than once`;
      yield {
        code: `repeated-${topic}`,
        topic,
        name,
        message,
        claimed: 'again',
        allowed: 'once',
        unknown: false,
      } as const;
    } else if (!lookUp(table, name)) {
      yield unknown(`unknown-${topic}`, name);
    }
    seen.add(foldName(name));
  }
}

/** Every reason why the rungs, bonuses and findings cannot be added up under this rubric. */
export const scoreMisfits = (rubric: Rubric, judgement: Judgement): Misfit<ScoreCode>[] => [
  ...rungMisfits(rubric, judgement),
  ...adjustmentMisfits('bonus', rubric.bonuses, judgement.bonuses),
  ...adjustmentMisfits('finding', rubric.findings, judgement.findings),
];

/** A bound that a verdict or a blocker puts on a rung. */
interface Bound {
  readonly topic: 'verdict' | 'blocker';
  readonly dimension: string;
  /** Such as "at most 8". */
  readonly allowed: string;
  /** The rung, and whether it keeps the bound; both absent if the judgement has no such rung. */
  readonly points: number | undefined;
  readonly holds: boolean | undefined;
}

export function* boundsOf(rubric: Rubric, judgement: Judgement): Generator<Bound> {
  const rungs = rungsByName(judgement);
  for (const topic of ['verdict', 'blocker'] as const) {
    const rule = lookUp(rubric[`${topic}s`], judgement[topic]);
    for (const side of ['least', 'most'] as const) {
      for (const [dimension, bound] of Object.entries(rule?.[`at_${side}`] ?? {})) {
        const points = rungs.get(foldName(dimension));
        const holds = points === undefined ? undefined : side === 'least' ? points >= bound : points <= bound;
        yield { topic, dimension, allowed: `at ${side} ${bound}`, points, holds };
      }
    }
  }
}

/** Every way in which the verdict and the blocker break the rubric's rules. */
export function verdictMisfits(rubric: Rubric, judgement: Judgement): Misfit<VerdictCode>[] {
  const misfits: Misfit<VerdictCode>[] = [];
  for (const topic of ['verdict', 'blocker'] as const) {
    const [table, name] = [rubric[`${topic}s`], judgement[topic]];
    if (name !== undefined && !lookUp(table, name)) misfits.push(unknownTo(table, topic)(`unknown-${topic}`, name));
  }
  if (lookUp(rubric.verdicts, judgement.verdict)?.needs_blocker && judgement.blocker === undefined) {
    const message = `the verdict \`${judgement.verdict}\` needs a blocker, and none is named`;
    const allowed = choices(Object.keys(rubric.blockers ?? {}));
    misfits.push({ code: 'no-blocker', topic: 'verdict', name: '', message, claimed: 'none', allowed, unknown: false });
  }
  for (const { topic, dimension: name, allowed, points, holds } of boundsOf(rubric, judgement)) {
    if (holds !== false) continue;
    const message = `the ${topic} \`${judgement[topic]}\` needs \`${name}\` to be ${allowed}, and it is ${points}`;
    misfits.push({ code: 'condition', topic: 'rung', name, message, claimed: `${points}`, allowed, unknown: false });
  }
  return misfits;
}
