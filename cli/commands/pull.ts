import type { ImportedRun } from '../../operations/import.ts';
import type { PullOptions } from '../../operations/pull/site.ts';
import { type PullResult, pull } from '../../operations/pull.ts';
import { type RestoreResult, restore } from '../../operations/restore.ts';
import { commandLine } from '../../recorder/shell.ts';
import { plural, shortId } from '../../schema/words.ts';
import { type Define, examples, type JsonOption, repeatable, storeOption } from '../command.ts';
import { exitForError, printError } from '../failure.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';
import { briefLine, levelLines } from '../render/outcome.ts';
import { line, type Piece } from '../render/text.ts';

const MOST_LISTED = 20;

const renderRun = (run: ImportedRun): Piece[] => [
  line`  ${run.added ? 'new    ' : 'updated'} ${shortId(run.run)}  ${briefLine(run)}`,
  ...[...levelLines(run), ...run.notes].map((note) => `    ${note}`),
];

function renderLog({ origin, size, previousSize, signer }: PullResult): string[] {
  return [
    `The log ${origin} has ${plural(size, 'entry', 'entries')}, signed by ${signer}.`,
    previousSize > 0
      ? `The ${previousSize} that it had at the last pull are unchanged.`
      : 'This is its first pull: the next will check that it has only grown.',
  ];
}

function renderUnpurged({ unpurged }: PullResult, store: string | undefined): string[] {
  if (unpurged.length === 0) return [];
  const purge = ['probeseal', 'purge', '--reason', 'purged by its publisher', ...(store ? ['--store', store] : [])];
  const commandFor = ({ run, path }: PullResult['unpurged'][number]) =>
    commandLine([...purge, ...(path.startsWith('-') ? ['--'] : []), shortId(run), path]);
  return [
    `note: this store still holds ${plural(unpurged.length, 'file')} that the publisher has purged, since a pull deletes nothing. To erase:`,
    ...unpurged.map((file) => `  ${commandFor(file)}`),
  ];
}

function render(result: PullResult, store: string | undefined): Piece[] {
  const { source, runs, refused, unchanged } = result;
  const added = runs.filter((run) => run.added).length;
  const isRemarkable = (run: ImportedRun) => !run.added || run.outcome === 'failed' || run.notes.length > 0;
  return [
    `pulled ${source}: ${plural(added, 'new run')}, ${runs.length - added} updated, ${unchanged} unchanged, ${refused.length} refused`,
    ...(runs.length > MOST_LISTED ? runs.filter(isRemarkable) : runs).flatMap(renderRun),
    ...renderLog(result),
    ...renderUnpurged(result, store),
  ];
}

function renderRestore(result: RestoreResult): Piece[] {
  const { source, origin, signer, size, previousSize, restoredSize, runs, refused, notes } = result;
  const added = runs.filter((run) => run.added).length;
  const entries = (count: number) => plural(count, 'entry', 'entries');
  return [
    `restored from ${source}: ${entries(restoredSize - previousSize)}, ${plural(added, 'new run')}, ${runs.length - added} repaired, ${refused.length} refused`,
    `The log ${origin} has ${entries(size)} on the site, signed by ${signer}.`,
    restoredSize < size
      ? `The store has only the first ${restoredSize}. Add nothing to it until a restore has finished.`
      : `The store has ${restoredSize > size ? `them all, and ${restoredSize - size} more` : 'them all'}, so publishing can go on from it.`,
    ...notes.map((note) => `note: ${note}`),
  ];
}

type Flags = Omit<PullOptions, 'keys'> & JsonOption & { key?: string[]; restore?: boolean };

export const define: Define = (command) => {
  command
    .description(
      "Fetch and verify what a published site has added. The store remembers the site's checkpoint, and refuses a log that was rewritten since, or a logged run that has vanished.",
    )
    .argument('<source>', 'a folder, an https:// or http:// URL, or s3://bucket/prefix')
    .option('--key <file>', "the publisher's public key (repeatable)", repeatable)
    .option('--trust <file>', "a trust file, whose keys, origin and witnesses apply to the site's checkpoint")
    .option('--origin <name>', 'the name that the log must have; also accepts a new log at a known source')
    .option('--only-new', 'do not check that the site still has the runs that the store holds')
    .option('--restore', "rebuild the publisher's own store from its site, so that its log can go on")
    .addOption(storeOption())
    .addHelpText(
      'after',
      `${examples('probeseal pull https://verdicts.example --key publisher.pub', 'probeseal pull s3://verdicts/probe-1 --key old.pub --key new.pub', 'probeseal pull site --key publisher.pub --restore')}
Exit status: 0 pulled, whatever the audits say; 1 a wrong key, too few cosignatures, a rewritten log, or a run that is gone, forged, damaged or holds a secret; 2 could not run.`,
    )
    .action(async (source: string, options: Flags) => {
      const result = await withProgress<PullResult | RestoreResult>('pulling', (onProgress) =>
        (options.restore ? restore : pull)(source, { ...options, keys: options.key, onProgress }),
      );
      const errors = result.refused.map(({ error }) => error);
      print(options, { ...result, error: errors[0] }, () =>
        'restoredSize' in result ? renderRestore(result) : render(result, options.store),
      );
      if (!options.json) errors.slice(0, MOST_LISTED).forEach(printError);
      // Evidence of tampering outranks a network that failed afterwards.
      process.exitCode = errors.length === 0 ? 0 : Math.min(...new Set(errors.map(exitForError)));
    });
};
