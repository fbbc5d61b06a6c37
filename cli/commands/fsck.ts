import { type FsckResult, fsck } from '../../operations/fsck.ts';
import { formatSize, plural } from '../../schema/words.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';
import { line, type Piece, paint } from '../render/text.ts';

function render({ ok, runs, objects, bytes, since, damage }: FsckResult): Piece[] {
  const checked = `Checked ${plural(runs, 'run')}, ${plural(objects, 'object')} (${formatSize(bytes)}) and the log`;
  const extended = since === null ? '' : ` The log extends the checkpoint of ${plural(since, 'entry', 'entries')}.`;
  if (ok) return [line`${checked}: ${paint('green', 'no damage')}.${extended}`];
  const affected = new Set(damage.flatMap(({ run }) => run ?? [])).size;
  return [
    ...damage.map(({ kind, run, message }) => line`${paint('red', kind)}: ${run ? `run ${run}: ` : ''}${message}`),
    ...[...new Set(damage.map(({ hint }) => hint))].map((hint) => `hint: ${hint}`),
    line`${checked}: ${paint('red', plural(damage.length, 'problem'))}${affected > 0 ? `, affecting ${plural(affected, 'run')}` : ''}.`,
  ];
}

export const define: Define = (command) => {
  command
    .option('--since <checkpoint>', 'an earlier checkpoint of this store, which its log must extend')
    .addOption(storeOption())
    .addHelpText(
      'after',
      `${examples('probeseal fsck', 'probeseal fsck --since monday.checkpoint')}\nExit status: 0 no damage; 1 damage found; 2 could not run.`,
    )
    .action(async (options: StoreOptions & { since?: string }) => {
      const result = await withProgress('checking', (onProgress) => fsck({ ...options, onProgress }));
      print(options, result, render);
      if (!result.ok) process.exitCode = EXIT.found;
    });
};
