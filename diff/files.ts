import type { Run } from '../evidence/run.ts';
import type { RunFile } from '../evidence/run-file.ts';
import { Body } from '../schema/body.ts';
import { isCapturePath } from '../schema/capture-files.ts';
import { type ChangeCollector, type StepTitle, whichRun } from './collector.ts';
import { contentDifferences } from './contents.ts';
import type { Sides } from './model.ts';
import { pairByName } from './pair-by-name.ts';
import { Position } from './position.ts';

const contentOfFile = (whole: RunFile) =>
  ({ body: new Body({ whole, place: { file: whole.path, line: 1, offset: 0 } }), form: 'stored' }) as const;

/** Only intact files are compared. The diff names the others once, whatever their role. */
export function compareFiles(
  collector: ChangeCollector,
  { from, to }: Sides<RunFile>,
  file: string,
  step?: StepTitle,
  skip?: RegExp,
) {
  if (from.state !== 'intact' || to.state !== 'intact' || from.sha256 === to.sha256) return;
  const contents = { from: contentOfFile(from), to: contentOfFile(to) };
  for (const difference of contentDifferences(collector.comparer, contents, skip) ?? [])
    collector.addDifference({ ...difference, file, step });
}

/** A run that keeps no file but its claims says nothing of which files the probe made. */
const isBare = ({ files }: Run) =>
  files.every(({ role }) => role === 'transcript' || role === 'entry' || role === 'rubric');

/** The files with no role, paired by path. A path may hold an id or a time. */
export function compareOtherFiles(collector: ChangeCollector, runs: Sides<Run>): void {
  const [a = [], b = []] = [runs.from, runs.to].map(({ files, steps }) => {
    const ofSteps = new Set(steps.flatMap((step) => step.files));
    return files.filter((file) => file.role === 'other' && !ofSteps.has(file) && !isCapturePath(file.path));
  });
  for (const { from, to } of pairByName(collector.comparer, a, b, ({ path }) => path)) {
    const file = (to ?? from)?.path ?? '';
    if (from && to) compareFiles(collector, { from, to }, file);
    else if (isBare(from ? runs.to : runs.from)) collector.skip(file, `no such file in ${whichRun(!from, !to)}`);
    else if ((to ?? from)?.state === 'intact')
      collector.addDifference({
        kind: 'body',
        at: Position.ROOT,
        file,
        from: from?.sha256,
        to: to?.sha256,
        digests: true,
      });
  }
}
