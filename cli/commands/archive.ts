import { type ArchivedRun, archive } from '../../operations/archive.ts';
import { listOf, plural, shortId } from '../../schema/words.ts';
import { describeCost, describeSpreads } from '../../secrets/masking/cost.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { addFolderFlags, type FolderFlags, waiversOf } from '../folder-options.ts';
import { reportIntake, retractCommand } from '../intake.ts';
import { withProgress } from '../progress.ts';

function correctionLines({ run, corrects, retracted }: ArchivedRun): string[] {
  return (retracted ? [] : corrects).flatMap((other) => [
    `run ${shortId(other)} has the same step files and is not verified, but diff and history count it as another probe`,
    `if this run corrects it: ${retractCommand(other, run)}`,
  ]);
}

function describe({ run, outcome, files, masked, withheld, masking, skipped }: ArchivedRun): string[] {
  const live = masked.length + withheld.length > 0;
  return [
    masked.length > 0 ? `${plural(files, 'file')}; secrets masked in ${listOf(masked, 5)}` : plural(files, 'file'),
    ...describeCost(masking).map((line) => `  ${line}`),
    ...describeSpreads(masking).map(({ message, hint }) => `warning: ${message}. ${hint}`),
    live && 'the folder itself is unchanged, and still holds those secrets',
    skipped.length > 0 && `skipped ${listOf(skipped.map(({ path, reason }) => `${path} (${reason})`))}`,
    outcome !== 'verified' && `to see why: probeseal audit ${shortId(run)}`,
  ].filter((remark) => remark !== false);
}

export const define: Define = (command) => {
  command
    .argument('<path...>', "a run's folder, or a lone transcript")
    .option('--entry <file>', 'the entry, if the transcript does not lead to it')
    .option('--profile <file>', 'the profile, if it is not the nearest probeseal.yaml')
    .option('--rubric <file>', 'the rubric, if the transcript does not lead to it');
  addFolderFlags(command)
    .addOption(storeOption())
    .addHelpText(
      'after',
      examples('probeseal archive runs/acme', "probeseal archive runs/* --exclude '*.png' --secret-env ACME_KEY"),
    )
    .action(async (paths: string[], options: FolderFlags & StoreOptions) => {
      const result = await withProgress('archiving', (onProgress) =>
        archive(paths, { ...options, waivers: waiversOf(options), onProgress }),
      );
      reportIntake(options, 'archived', result, (run) => [...describe(run), ...correctionLines(run)]);
    });
};
