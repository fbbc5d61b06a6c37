import { assess, gapsIn } from '../../evidence/assessment.ts';
import { leading } from '../../evidence/transcript/statement.ts';
import type { Transcript } from '../../evidence/transcript/transcript.ts';
import { isPlaceholder } from '../../rubric/claim.ts';
import { scoreMisfits, verdictMisfits } from '../../rubric/misfits.ts';
import { score } from '../../rubric/score.ts';
import type { Judgement, Scorecard } from '../../rubric/scorecard.ts';
import { ProbesealError } from '../../schema/errors.ts';
import type { Scorable } from './rubric.ts';

const WANTED: Record<string, string> = {
  verdict: 'name the verdict',
  blocker: 'name the blocker, or write "none"',
  rung: 'give the points of a rung',
  bonus: 'write "awarded" or "withheld"',
  finding: 'write "recorded" or "not found"',
};

type Fault = readonly [at: number | undefined, complaint: string];

function refuse({ file }: Transcript, message: string, faults: readonly Fault[]): never {
  const details = faults
    .toSorted(([a = 0], [b = 0]) => a - b)
    .map(([at, complaint]) => (at === undefined ? complaint : `line ${file.place(at).line}: ${complaint}`));
  throw new ProbesealError('invalid', `${file.path} ${message}`, {
    file: file.path,
    details,
    hint: 'Edit those lines, and run the command again. probeseal never picks a rung or a verdict.',
  });
}

/** Reads the operator's judgement from the transcript alone, and scores it. It must be whole, and fit the rubric. */
export function readJudgement(transcript: Transcript, file: Scorable): { judgement: Judgement; card: Scorecard } {
  const { rubric } = file;
  const { judgement, statements } = assess({
    transcript,
    entry: undefined,
    rubrics: [file],
    restatement: undefined,
  });
  const gaps: Fault[] = [
    ...gapsIn(statements).map(({ topic, name, at }): Fault => [at, `${name || topic}: ${WANTED[topic]}`]),
    ...transcript.header
      .filter(({ label, cell }) => isPlaceholder(cell.plain) && !(label in WANTED))
      .map(({ label, cell }): Fault => [cell.start, `${label}: fill it in`]),
  ];
  if (leading(statements, 'verdict').size === 0) gaps.push([undefined, 'the header has no Verdict row']);
  if (gaps.length > 0) refuse(transcript, 'is not judged yet', gaps);

  const misfits = [...verdictMisfits(rubric, judgement), ...scoreMisfits(rubric, judgement)].map(
    ({ code, topic, name, message, allowed }): Fault => [
      leading(statements, topic).get(name)?.at,
      code === 'condition' ? message : `${message}; it allows ${allowed}`,
    ],
  );
  if (misfits.length > 0) refuse(transcript, 'gives a judgement that the rubric does not allow', misfits);
  return { judgement, card: score(rubric, judgement) };
}
