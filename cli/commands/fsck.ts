import { formatSize, plural } from '../../schema/words.ts';
import { type FsckResult, fsck } from '../../store/fsck.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';
import { line, type Piece, paint } from '../render/text.ts';

function render({ ok, runs, objects, bytes, damage }: FsckResult): Piece[] {
  const checked = `Checked ${plural(runs, 'run')} and ${plural(objects, 'object')} (${formatSize(bytes)})`;
  if (ok) return [line`${checked}: ${paint('green', 'no damage')}.`];
  const affected = new Set(damage.flatMap(({ run }) => run ?? [])).size;
  return [
    ...damage.map(({ kind, run, message }) => line`${paint('red', kind)}: ${run ? `run ${run}: ` : ''}${message}`),
    ...[...new Set(damage.map(({ hint }) => hint))].map((hint) => `hint: ${hint}`),
    line`${checked}: ${paint('red', plural(damage.length, 'problem'))}, affecting ${plural(affected, 'run')}.`,
  ];
}

export const define: Define = (command) => {
  command
    .addOption(storeOption())
    .addHelpText('after', `${examples('probeseal fsck')}\nExit status: 0 no damage; 1 damage found; 2 could not run.`)
    .action(async (options: StoreOptions) => {
      const result = await withProgress('checking', (onProgress) => fsck({ ...options, onProgress }));
      print(options, result, render);
      if (!result.ok) process.exitCode = EXIT.found;
    });
};
