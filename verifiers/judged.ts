// What the checks on a run's judgement share: where a part of it is written, and why it may be uncheckable.

import type { Run } from '../evidence/run.ts';
import { leading, type Subject } from '../evidence/transcript/statement.ts';
import { valueAt } from '../rubric/document/document.ts';
import type { Misfit } from '../rubric/misfits.ts';
import { foldName } from '../rubric/names.ts';
import type { PinnedRole } from '../schema/manifest.ts';
import type { Place } from '../schema/text.ts';
import type { Findings } from './check.ts';

const ENTRY_KEYS = {
  verdict: 'verdict',
  blocker: 'blocker',
  rung: 'dimensions',
  bonus: 'bonuses',
  finding: 'findings',
  score: 'score',
} as const;

type Locate = (topic: Subject, name?: string) => Place | undefined;

/** Finds a part of the judgement in the entry if that gives it, and else in the transcript. */
export function locator({ entry, transcript, assessment }: Run): Locate {
  const indexOf = (topic: Subject): ((name: string) => Place | undefined) => {
    const key = ENTRY_KEYS[topic];
    const given = valueAt(entry?.value, [key]);
    if (entry && given !== undefined) {
      const members = Object.entries(typeof given === 'object' && given ? given : {});
      const keys = new Map(members.map(([at, item]) => [foldName(Array.isArray(given) ? String(item) : at), at]));
      return (name) => entry.place(key, keys.get(foldName(name)) ?? '');
    }
    const stated = leading(assessment.statements, topic);
    return (name) => {
      const at = stated.get(name)?.at;
      return at === undefined ? undefined : transcript?.file.place(at);
    };
  };
  const indexes = new Map<Subject, ReturnType<typeof indexOf>>();
  return (topic, name = '') => {
    if (!indexes.has(topic)) indexes.set(topic, indexOf(topic));
    return indexes.get(topic)?.(name);
  };
}

/** "entry.yaml is damaged", if the run lists a file in this role whose bytes cannot be read. `integrity` reports it. */
export function lostFile(run: Run, role: PinnedRole): string | undefined {
  const file = run.files.find((candidate) => candidate.role === role);
  if (!file || file.bytes) return undefined;
  return `${file.path} is ${file.state === 'intact' ? 'too large to read' : file.state}`;
}

/** Why there is no rubric to judge by. */
export function whyNoRubric(run: Run): string {
  const { rubricPin } = run.assessment;
  if (rubricPin === undefined) return 'the run pins no rubric';
  if (run.rubrics.some(({ sha256 }) => sha256 === rubricPin)) return 'the pinned rubric is in another shape';
  return lostFile(run, 'rubric') ?? 'the pinned rubric is not at hand';
}

/** Reports each misfit. What a partial rubric merely does not know is no fault: those are returned, and only warn. */
export function reportMisfits<Code extends string>(
  run: Run,
  misfits: readonly Misfit<Code>[],
  findings: Pick<Findings<Code | 'not-restated'>, 'error' | 'warn'>,
  hint: string,
): Misfit[] {
  const locate = locator(run);
  const unknown: Misfit[] = [];
  for (const misfit of misfits) {
    const { code, topic, name, message, claimed, allowed } = misfit;
    const at = locate(topic, name);
    if (misfit.unknown && run.assessment.rubric?.partial) {
      unknown.push(misfit);
      const what =
        code === 'off-ladder'
          ? `the rung ${claimed} of \`${name}\``
          : `the ${topic === 'rung' ? 'dimension' : topic} \`${claimed}\``;
      findings.warn('not-restated', `the partial restatement does not know ${what}, so it is unchecked`, {
        at,
        hint: 'Supply the pinned rubric with --rubric FILE, or a fuller restatement with --restatement FILE.',
      });
    } else {
      findings.error(code, message, { at, claimed, computed: `the rubric allows ${allowed}`, hint });
    }
  }
  return unknown;
}
