// The entry's judgement against the transcript's.

import { append } from '../../evidence/groups.ts';
import type { Run } from '../../evidence/run.ts';
import { about, leading, type Statement, type Subject } from '../../evidence/transcript/statement.ts';
import type { Transcript } from '../../evidence/transcript/transcript.ts';
import { judgementIn } from '../../rubric/entry-judgement.ts';
import { listOf } from '../../schema/words.ts';
import { type ClaimFindings, CORRECT_ONE, type Gaps } from './findings.ts';
import { describe, exampleOf, SUBJECTS, showValue, type Value } from './judgement.ts';

/** By name, what the entry says on each topic that it speaks of. `otherwise` is what it says by leaving a name out. */
function entryValues({ entry, assessment }: Run): { topic: Subject; values: Map<string, Value>; otherwise: Value }[] {
  const given = judgementIn(entry, assessment.rubric);
  const single = (value: Value) => (value === undefined ? undefined : new Map([['', value]]));
  const listed = (names?: readonly string[]) => names && new Map(names.map((name) => [name, true]));
  const values: Record<Subject, ReadonlyMap<string, Value> | undefined> = {
    verdict: single(given.verdict),
    blocker: 'blocker' in given ? single(given.blocker ?? null) : undefined,
    rung: given.rungs,
    bonus: listed(given.bonuses),
    finding: listed(given.findings),
    score: single(given.score),
  };
  return SUBJECTS.flatMap((topic) =>
    values[topic] ? [{ topic, values: new Map(values[topic]), otherwise: topic === 'rung' ? null : false }] : [],
  );
}

/**
 * Whether the transcript confirms this value. Only its strongest kind of statement counts: a firm one, else an inferred
 * one, else a hint.
 */
function confirms(statements: readonly Statement[], value: Value): boolean {
  const valued = statements.filter((one) => one.value !== undefined);
  const strongest = [
    valued.filter(({ inferred }) => !inferred).slice(0, 1),
    valued.filter(({ hint }) => !hint),
    valued,
  ];
  return strongest.find(({ length }) => length > 0)?.some((one) => one.value === value) ?? false;
}

export function compareWithEntry(
  run: Run,
  { file }: Transcript,
  statements: readonly Statement[],
  findings: ClaimFindings,
  gaps: Gaps,
): void {
  const { locate, publishedScore } = run.assessment;
  const scores = about(statements, 'score').filter(({ hint }) => !hint);
  const sameScore = publishedScore !== undefined && confirms(scores, publishedScore);
  const unconfirmed: string[] = [];
  for (const { topic, values, otherwise } of entryValues(run)) {
    const leaders = leading(statements, topic);
    const byName = new Map<string, Statement[]>();
    for (const statement of about(statements, topic)) append(byName, statement.name, statement);
    const isFirm = [...leaders.values()].some(({ inferred }) => !inferred);
    for (const name of new Set([...values.keys(), ...leaders.keys()])) {
      const value = values.has(name) ? values.get(name) : otherwise;
      const stated = leaders.get(name);
      if (confirms(byName.get(name) ?? [], value) || (stated && stated.value === undefined)) continue;
      const subject = describe(topic, name);
      const claimed = showValue(topic, value);
      const computed = showValue(topic, stated?.value);
      const at = stated ? file.place(stated.at) : locate(topic, name);
      const hint = `State it plainly in the transcript, as in "${exampleOf(topic, name)}".`;
      // Only claims in the target's favour must be confirmed by the transcript. A blocker or a finding can only count
      // against it.
      const gains = value !== null && value !== false && (topic === 'verdict' || topic === 'rung' || topic === 'bonus');

      if (stated ? !stated.inferred : gaps.isFormat1 && topic === 'rung' && isFirm) {
        const message = `the entry gives ${subject} as ${claimed}, and the transcript as ${computed}`;
        findings.error(topic, message, { at, claimed, computed, hint: CORRECT_ONE });
      } else if (stated) {
        // Prose may mention a blocker in a run that met none, or seem to deny a finding that the entry admits.
        if (value === null || (topic === 'finding' && value)) continue;
        const message = `the entry gives ${subject} as ${claimed}, and the transcript seems to give it as ${computed}`;
        findings.warn('uncorroborated', message, { at, claimed, computed, hint });
        if (gains || topic === 'finding') unconfirmed.push(subject);
        else gaps.doubt(subject);
      } else if (value !== null && value !== false && topic !== 'score') {
        const message = `the entry gives ${subject} as ${claimed}, and the transcript does not say so`;
        findings.warn('uncorroborated', message, { at, hint });
        // The right score confirms the rungs, and the bonuses too if the transcript names none.
        const followsFromScore = sameScore && (topic === 'rung' || (topic === 'bonus' && byName.size === 0));
        if (gains && !followsFromScore) unconfirmed.push(subject);
      }
    }
  }
  if (unconfirmed.length > 0) gaps.add(`the transcript does not give ${listOf(unconfirmed)}`);
}
