import { type RetractOptions, retractRun } from '../../operations/retract.ts';
import type { Retraction } from '../../schema/log-entry.ts';
import type { Corrected } from '../../store/sqlite/corrections.ts';
import { type Define, examples, type JsonOption, storeOption } from '../command.ts';
import { print } from '../output.ts';

const render = ({ run, reason, supersededBy, index, added }: Corrected<Retraction>): string[] => [
  `${added ? 'retracted' : 'already retracted'} ${run} (log entry ${index})`,
  `  reason: ${reason}`,
  ...(supersededBy ? [`  superseded by ${supersededBy}`] : []),
  'Bundles already handed out do not show this. Export or publish again to pass it on.',
];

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
    .action(async (run: string, options: RetractOptions & JsonOption) => {
      print(options, await retractRun(run, options), render);
    });
