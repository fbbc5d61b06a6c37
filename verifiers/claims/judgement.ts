import { gapsIn } from '../../evidence/assessment.ts';
import type { Run } from '../../evidence/run.ts';
import { about, leading, type Statement, type Subject } from '../../evidence/transcript/statement.ts';
import type { Transcript } from '../../evidence/transcript/transcript.ts';
import { judgementIn } from '../../rubric/entry-judgement.ts';
import { excerpt, listOf } from '../../schema/words.ts';
import { type ClaimFindings, UNFINISHED } from './findings.ts';

type Value = Statement['value'];

const SUBJECTS: readonly Subject[] = ['verdict', 'blocker', 'rung', 'bonus', 'finding', 'score'];
const CORRECT_ONE = 'Correct whichever is wrong, pin the transcript again if it changed, and archive the run again.';

const describe = (topic: Subject, name: string): string =>
  name === '' ? `the ${topic}` : `the ${topic === 'rung' ? 'rung of' : topic} \`${excerpt(name)}\``;

function say(topic: Subject, value: Value): string {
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
      const [here, there, { line, offset }] = [say(topic, value), say(topic, leader.value), file.place(leader.at)];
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

/** Reports the places that a draft leaves open or that give no value, and says why that leaves the check unfinished. */
export function reportGaps({ file }: Transcript, statements: readonly Statement[], findings: ClaimFindings): string[] {
  const placeholders = statements.filter(({ value, inferred }) => value === undefined && !inferred);
  const gaps = [...new Set([...placeholders, ...gapsIn(statements)])];
  const [first] = gaps;
  if (!first) return [];
  const names = new Set(gaps.map(({ topic, name }) => describe(topic, name)));
  findings.warn('unfinished', `the transcript gives no value for ${listOf([...names], 12)}`, {
    at: file.place(first.at),
    hint: 'Replace each TODO. A rung is a number, a bonus is "awarded" or "withheld", and a finding "recorded" or "not found".',
  });
  return [UNFINISHED];
}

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

/** The entry against the transcript. Returns why the comparison is unfinished, if it is. */
export function compareWithEntry(run: Run, { file, scoring }: Transcript, findings: ClaimFindings): string[] {
  const { statements, locate } = run.assessment;
  const unconfirmed: string[] = [];
  for (const { topic, values, otherwise } of entryValues(run)) {
    const leaders = leading(statements, topic);
    for (const name of new Set([...values.keys(), ...leaders.keys()])) {
      const [value, stated] = [values.has(name) ? values.get(name) : otherwise, leaders.get(name)];
      if (stated && (stated.value === undefined || stated.value === value)) continue;
      const [subject, claimed] = [describe(topic, name), say(topic, value)];
      const contradicted = stated ? !stated.inferred : topic === 'rung' && scoring.length > 0;
      if (contradicted) {
        const computed = say(topic, stated?.value);
        findings.error(topic, `the entry gives ${subject} as ${claimed}, and the transcript as ${computed}`, {
          at: stated ? file.place(stated.at) : locate(topic, name),
          claimed,
          computed,
          hint: CORRECT_ONE,
        });
      } else if (topic === 'finding' && stated?.value) {
        findings.warn('uncorroborated', `the transcript seems to record ${subject}, and the entry leaves it out`, {
          at: file.place(stated.at),
          hint: 'Add it to the entry, or write "not found" after its name in the transcript.',
        });
        unconfirmed.push(subject);
      } else if (value !== null && value !== false && topic !== 'score') {
        if (topic === 'blocker' && about(statements, topic).some((mention) => mention.value === value)) continue;
        findings.warn(
          'uncorroborated',
          `the entry gives ${subject} as ${claimed}, and the transcript does not say so`,
          {
            at: locate(topic, name),
            hint: 'State it in the transcript too. docs/runs.md gives the phrases that are read.',
          },
        );
        // A blocker or a finding can only count against the target, so silence about one gains nothing.
        if (topic !== 'blocker' && topic !== 'finding') unconfirmed.push(subject);
      }
    }
  }
  return unconfirmed.length > 0 ? [`the transcript does not give ${listOf(unconfirmed)}`] : [];
}
