import { ProbesealError } from '../../schema/errors.ts';
import { formatSize, shortId } from '../../schema/words.ts';
import { writeReport } from '../../viewer/report.ts';
import { type Define, examples, repeatable, type StoreOptions, storeOption } from '../command.ts';
import { print } from '../output.ts';
import { briefLine, levelLines } from '../render/outcome.ts';
import { line } from '../render/text.ts';

interface Options extends StoreOptions {
  readonly output: string;
  readonly key?: string[];
  readonly viewer?: boolean;
}

const HELP = `${examples(
  'probeseal report acme.car -o acme.html',
  'probeseal report acme@prev acme@latest -o changes.html',
  'probeseal report --viewer -o viewer.html',
)}
The page carries the run's bundle, and audits it again in the reader's browser, offline.
For a page of a signed run, give the bundle from "probeseal export --sign".
Exit status: 0 written, whatever the audit says; 1 refused for a secret or for damage; 2 could not run.`;

export const define: Define = (command) => {
  command
    .argument('[run]', 'a bundle, folder or transcript, or a stored run')
    .argument('[later]', 'a later run, for a page of what changed')
    .requiredOption('-o, --output <file>', 'the page to write')
    .option('--key <file>', 'a public key, for the summary shown without scripts (repeatable)', repeatable)
    .option('--viewer', 'write the page empty, for bundles that a reader drops on it')
    .addOption(storeOption())
    .addHelpText('after', HELP)
    .action(async (run: string | undefined, later: string | undefined, options: Options) => {
      if (options.viewer ? run !== undefined || options.key : run === undefined) {
        throw new ProbesealError('usage', 'report takes one or two runs, or else --viewer with no run and no key', {
          hint: 'See "probeseal report --help".',
        });
      }
      const references = [run, later].filter((reference) => reference !== undefined);
      const result = await writeReport(references, options.output, { ...options, keys: options.key });
      print(options, result, ({ file, size, runs }) => [
        ...runs.flatMap((brief) => [
          line`${shortId(brief.run)}  ${briefLine(brief)}`,
          ...levelLines(brief).map((text) => `  ${text}`),
        ]),
        `wrote ${file} (${formatSize(size)}); open it in a browser`,
      ]);
    });
};
