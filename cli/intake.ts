import type { Admitted, Intake } from '../operations/bulk/intake.ts';
import { plural, shortId } from '../schema/words.ts';
import type { AuditBrief } from '../verifiers/brief.ts';
import type { JsonOption } from './command.ts';
import { exitForError, printError } from './failure.ts';
import { printJson, printLines } from './output.ts';
import { briefLine, levelLines } from './render/outcome.ts';
import { line, type Piece, paint } from './render/text.ts';

export const retractCommand = (run: string, successor: string): string =>
  `probeseal retract ${shortId(run)} --superseded-by ${shortId(successor)} --reason TEXT`;

function twinLines({ run, twin, counted, retracted }: AuditBrief & Admitted): string[] {
  if (!twin) return [];
  const shared = `its transcript is also stored in run ${twin}`;
  if (!counted || retracted) return [shared];
  if (counted === run) return [shared, 'this run counts in the place of that one'];
  const command = retractCommand(counted, run);
  return [shared, `run ${shortId(counted)} still counts; for this one to take its place: ${command}`];
}

/** Reports what `archive` or `import` did, and sets the exit status: 0 once every run is stored, whatever its audit says. */
export function reportIntake<Stored extends AuditBrief & Admitted & { readonly notes: readonly string[] }>(
  options: JsonOption,
  verb: string,
  intake: Intake<Stored>,
  describe: (run: Stored) => string[],
): void {
  const { runs, refused } = intake;
  process.exitCode = refused.reduce((worst, { error }) => Math.max(worst, exitForError(error)), 0);
  if (options.json) {
    printJson({ ...intake, error: refused[0]?.error });
    return;
  }

  const lines = runs.flatMap((run): Piece[] => {
    const remarks = [
      ...levelLines(run),
      ...describe(run),
      ...run.notes,
      ...(run.repaired > 0 ? [`repaired ${plural(run.repaired, 'damaged or missing object')}`] : []),
      ...twinLines(run),
      ...(run.namesake
        ? [
            `warning: its rubric has the name and version of the one in run ${shortId(run.namesake)}, but other bytes. Give a changed rubric a new version.`,
          ]
        : []),
    ];
    return [
      line`${run.added ? verb : 'already stored'} ${run.path} as ${paint('bold', run.run)}`,
      line`  ${briefLine(run)}`,
      ...remarks.map((remark) => line`  ${remark}`),
    ];
  });
  const added = runs.filter((run) => run.added).length;
  const tally = `${plural(added, 'run')} ${verb}, ${runs.length - added} already stored, ${refused.length} refused.`;
  printLines(runs.length + refused.length > 1 ? [...lines, tally] : lines);
  for (const { path, error } of refused) {
    printError(error.message.includes(path) ? error : { ...error, message: `${path}: ${error.message}` });
  }
}
