import { type ExplainOptions, explain } from '../../operations/explain.ts';
import { type Define, examples, type JsonOption, repeatable, storeOption } from '../command.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { renderExplanation } from '../render/explain.ts';

const HELP = `${examples(
  'probeseal explain acme@latest',
  'probeseal explain acme.car --set docs=5 --set some-bonus=no',
  'probeseal explain acme@latest --set verdict=completed --set completion=20',
)}
Exit status: 0 explained; 1 the run is damaged, or fails a check that its score rests on; 2 could not run.`;

export const define: Define = (command) => {
  command
    .argument('<run>', 'a bundle, folder or transcript, or a stored run')
    .option(
      '--set <name=value>',
      'show the score with another rung, bonus, finding, verdict or blocker (repeatable)',
      repeatable,
    )
    .option('--entry <file>', 'the entry, if the run does not hold it')
    .option('--rubric <file>', 'the pinned rubric, if the run does not hold it; for another, see "rescore"')
    .option('--profile <file>', "your own profile, to use in place of the publisher's")
    .option('--restatement <file>', "your restatement of a pinned rubric that is not in probeseal's shape")
    .addOption(storeOption())
    .addHelpText('after', HELP)
    .action(async (reference: string, options: ExplainOptions & JsonOption) => {
      const explanation = await explain(reference, options);
      print(options, explanation, renderExplanation);
      if (explanation.failed.length > 0) process.exitCode = EXIT.found;
    });
};
