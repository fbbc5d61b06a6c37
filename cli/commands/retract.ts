import { withStore } from '../../store/open.ts';
import { type RetractOptions, retractRun } from '../../store/retract.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { print } from '../output.ts';
import { line } from '../render/text.ts';

export const define: Define = (command) =>
  command
    .description(
      'Withdraw a run, on the record. Its evidence and id stay, it audits as incomplete, and SLUG@latest passes over it. This cannot be undone.',
    )
    .argument('<run>', 'a stored run')
    .requiredOption('--reason <text>', 'why; it is public and permanent')
    .option('--superseded-by <run>', 'the stored run that takes its place')
    .addOption(storeOption())
    .addHelpText(
      'after',
      examples(
        'probeseal retract acme@latest --reason "the sandbox had a stale DNS cache"',
        'probeseal retract acme@prev --reason "judged on the wrong account" --superseded-by acme@latest',
      ),
    )
    .action(async (run: string, options: StoreOptions & RetractOptions) => {
      const { entry, position, added } = await withStore(options, (store) => retractRun(store, run, options));
      print(options, { ...entry, supersededBy: entry.supersededBy ?? null, index: position, added }, () => [
        line`${added ? 'retracted' : 'already retracted'} ${entry.run} (log entry ${position})`,
        line`  reason: ${entry.reason}`,
        ...(entry.supersededBy ? [line`  superseded by ${entry.supersededBy}`] : []),
        'Bundles already handed out do not show this. Export or publish again to pass it on.',
      ]);
    });
