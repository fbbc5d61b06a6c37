import { assess, gapsIn } from '../../evidence/assessment.ts';
import { leading } from '../../evidence/transcript/statement.ts';
import type { Transcript } from '../../evidence/transcript/transcript.ts';
import { isNone, isPlaceholder } from '../../rubric/claim.ts';
import { scoreMisfits, verdictMisfits } from '../../rubric/misfits.ts';
import { score } from '../../rubric/score.ts';
import type { Judgement, Scorecard } from '../../rubric/scorecard.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { admitting, type Scorable } from './rubric.ts';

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

/** The name that a row of the header gives, if it holds nothing else but a remark. */
function nameIn({ header }: Transcript, row: 'verdict' | 'blocker'): string | undefined {
  const text = header.find(({ label }) => label === row)?.cell.plain ?? '';
  const name = /^\w[\w -]{0,79}?(?=\s*(?:[.;,(—–]|$))/.exec(text)?.[0];
  return name && !isPlaceholder(name) && !isNone(name) ? name : undefined;
}

/** If the rubric allows any verdict or blocker, the transcript's reader must be told which words those are. */
function readFrom(transcript: Transcript, file: Scorable) {
  const named = { verdict: nameIn(transcript, 'verdict'), blocker: nameIn(transcript, 'blocker') };
  const rubrics = [{ ...admitting(file, named), mapped: undefined }];
  return assess({ transcript, entry: undefined, rubrics, restatement: undefined });
}

/** The header's rows that are still to be filled in, other than those of the judgement. */
const openFacts = ({ header }: Transcript) =>
  header.filter(({ label, cell }) => isPlaceholder(cell.plain) && !(label in WANTED));

/** What a draft leaves to be filled in, by kind: all that `readJudgement` would refuse it for. */
export function openIn(transcript: Transcript, file: Scorable): string[] {
  const gaps = gapsIn(readFrom(transcript, file).statements);
  const named = (lead: string, topic: string) => {
    const names = gaps.filter((gap) => gap.topic === topic).map(({ name }) => name);
    return names.length > 0 ? [`${lead}: ${names.join(', ')}`] : [];
  };
  const rows = [
    ...openFacts(transcript).map(({ label }) => label),
    ...gaps.filter(({ name }) => !name).map(({ topic }) => topic),
  ];
  return [
    ...(rows.length > 0 ? [`in the header: ${rows.join(', ')}`] : []),
    ...named('rungs, each with its reason', 'rung'),
    ...named('bonuses', 'bonus'),
    ...named('findings', 'finding'),
  ];
}

/** Reads the operator's judgement from the transcript alone, and scores it. It must be whole, and fit the rubric. */
export function readJudgement(transcript: Transcript, file: Scorable): { judgement: Judgement; card: Scorecard } {
  const { judgement, statements } = readFrom(transcript, file);
  const { rubric } = admitting(file, judgement);
  const gaps: Fault[] = [
    ...gapsIn(statements).map(({ topic, name, at }): Fault => [at, `${name || topic}: ${WANTED[topic]}`]),
    ...openFacts(transcript).map(({ label, cell }): Fault => [cell.start, `${label}: fill it in`]),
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
