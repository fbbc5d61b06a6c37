import { gapsIn } from '../../evidence/assessment.ts';
import type { Run } from '../../evidence/run.ts';
import { about, leading, type Statement, type Subject } from '../../evidence/transcript/statement.ts';
import type { Transcript } from '../../evidence/transcript/transcript.ts';
import { excerpt, listOf } from '../../schema/words.ts';
import { type ClaimFindings, CORRECT_ONE, type Gaps, UNFINISHED } from './findings.ts';

export type Value = Statement['value'];

export const SUBJECTS: readonly Subject[] = ['verdict', 'blocker', 'rung', 'bonus', 'finding', 'score'];

export const describe = (topic: Subject, name: string): string =>
  name === '' ? `the ${topic}` : `the ${topic === 'rung' ? 'rung of' : topic} \`${excerpt(name)}\``;

/** An example of a wording that the transcript's reader always understands. */
export const exampleOf = (topic: Subject, name: string): string =>
  ({
    verdict: 'Verdict: `NAME`',
    blocker: 'Blocker: `NAME`',
    rung: `${excerpt(name)}: POINTS`,
    bonus: `Bonus \`${excerpt(name)}\`: awarded`,
    finding: `Finding \`${excerpt(name)}\`: not found`,
    score: 'Score: POINTS',
  })[topic];

export function showValue(topic: Subject, value: Value): string {
  if (typeof value !== 'boolean') return excerpt(String(value ?? 'none'));
  if (topic === 'bonus') return value ? 'awarded' : 'withheld';
  return value ? 'recorded' : 'not found';
}

/** Two places in the transcript that disagree. */
export function compareWithin(
  { file, flattened }: Transcript,
  statements: readonly Statement[],
  findings: ClaimFindings,
) {
  for (const topic of SUBJECTS) {
    const leaders = leading(statements, topic);
    for (const { name, value, inferred, at } of about(statements, topic)) {
      const leader = leaders.get(name);
      if (!leader || inferred || value === undefined || value === leader.value) continue;
      const here = showValue(topic, value);
      const there = showValue(topic, leader.value);
      const { line, offset } = file.place(leader.at);
      const where = flattened ? `at byte ${offset}` : `on line ${line}`;
      findings.error(topic, `the transcript gives ${describe(topic, name)} as ${here} here, and as ${there} ${where}`, {
        at: file.place(at),
        claimed: here,
        computed: there,
        hint: CORRECT_ONE,
      });
    }
  }
}

/** Reports the places that a draft leaves open, or that give no value. */
export function reportGaps(
  { file }: Transcript,
  statements: readonly Statement[],
  findings: ClaimFindings,
  gaps: Gaps,
): void {
  const placeholders = statements.filter(({ value, inferred }) => value === undefined && !inferred);
  const open = [...new Set([...placeholders, ...gapsIn(statements)])];
  const [first] = open;
  if (!first) return;
  const names = new Set(open.map(({ topic, name }) => describe(topic, name)));
  findings.warn('unfinished', `the transcript gives no value for ${listOf([...names], 12)}`, {
    at: file.place(first.at),
    hint: `Replace each TODO, and use the rubric's names and points, as in "${exampleOf(first.topic, first.name)}".`,
  });
  gaps.add(UNFINISHED);
}

/**
 * The transcript's statements that the entry is compared with. A score that is only a subtotal, before the bonuses or
 * the cap, is left out, unless it is firm and no other statement gives the published score.
 */
export function statementsOf({ assessment, manifest }: Run): Statement[] {
  const { statements, scorecard, publishedScore } = assessment;
  const stages = [scorecard?.rungTotal, scorecard?.raw].filter((stage) => stage !== publishedScore);
  const published = about(statements, 'score').some(({ value, hint }) => value === publishedScore && !hint);
  const isStage = ({ topic, value, inferred }: Statement) =>
    topic === 'score' && stages.some((stage) => stage === value) && (inferred || published);
  const straysAreFirm = manifest.version === 1;
  return statements
    .filter((one) => !isStage(one))
    .map((one) =>
      one.stray && straysAreFirm && one.value !== undefined ? { ...one, inferred: false, hint: false } : one,
    );
}
