import { Option } from 'commander';
import { fallsOf } from '../../diff/level.ts';

import { outlineOf } from '../../diff/outline/outline.ts';
import { losesVerdict } from '../../diff/regressions.ts';
import { type DiffOptions, diff } from '../../operations/diff.ts';
import { type Define, examples, type JsonOption, repeatable, storeOption } from '../command.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { renderDiff } from '../render/diff.ts';
import { renderDiffMarkdown } from '../render/diff-markdown.ts';

const FAIL_ON = ['change', 'regression', 'level'] as const;

interface Options extends DiffOptions, JsonOption {
  readonly all?: boolean;
  readonly markdown?: boolean;
  readonly failOn: (typeof FAIL_ON)[number];
}

const HELP = `${examples(
  'probeseal diff acme',
  'probeseal diff acme@latest runs/today',
  'probeseal diff old.car new.car --markdown --fail-on regression',
  "probeseal diff acme --ignore '/data/*/rank' --keep etag",
)}
Exit status: 0 no change; 1 a change, or damaged evidence; 2 could not run.
A regression is a worse verdict, a lower score or a newly contacted host.
With --fail-on regression, exit 3 means that only the earlier run has a verdict.
With --fail-on level, exit 1 means that the level fell, or that the later run has none and the earlier has.`;

export const define: Define = (command) => {
  command
    .argument('<a>', "the earlier run or, alone, a target's slug for its last two runs")
    .argument('[b]', 'the later run')
    .option('--all', 'show every change in full, and the noise that was set aside')
    .option(
      '--ignore <pattern>',
      'ignore changes at a JSON Pointer or in a header; * matches any text (repeatable)',
      repeatable,
    )
    .option('--keep <pattern>', 'never treat this pointer or header as noise (repeatable)', repeatable)
    .addOption(new Option('--fail-on <what>', 'the kind of difference that exits 1').choices(FAIL_ON).default('change'))
    .addOption(new Option('--markdown', 'print Markdown, for a pull request').conflicts('json'))
    .option('--force', 'compare runs of different targets, or what is intact of a damaged run')
    .addOption(storeOption())
    .addHelpText('after', HELP)
    .action(async (a: string, b: string | undefined, options: Options) => {
      const result = await diff([a, b], options);
      const { all = false, markdown, failOn } = options;
      const regressions = { change: undefined, regression: result.regressions, level: fallsOf(result) }[failOn];
      print(options, result, () => {
        const outline = outlineOf(result, all);
        return markdown
          ? renderDiffMarkdown(outline, regressions)
          : renderDiff(outline, all, regressions, failOn === 'level');
      });
      const found = (regressions ?? result.changes).length + result.damage.length > 0;
      process.exitCode = found
        ? EXIT.found
        : failOn === 'regression' && losesVerdict(result)
          ? EXIT.incomplete
          : EXIT.ok;
    });
};
