import { findFile, openContents, readWholeOrNothing } from '../../operations/common/contents.ts';
import { withRuns } from '../../store/open.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { contentJson, printContent } from '../content.ts';
import { printJson } from '../output.ts';

export const define: Define = (command) => {
  command
    .argument('<run>', 'the run')
    .argument(
      '<path>',
      'the file, as "show" lists it. A pipe gets its exact bytes; a terminal gets them as harmless text',
    )
    .addOption(storeOption())
    .addHelpText(
      'after',
      examples('probeseal cat acme@latest transcript.md', 'probeseal cat acme.car 03-create.json | jq .'),
    )
    .action((reference: string, path: string, options: StoreOptions) =>
      withRuns(options, async (runs) => {
        const source = await openContents(runs, reference);
        const file = findFile(source, path);
        const { size, sha256 } = file;
        const content = { size, chunks: () => readWholeOrNothing(source, file) };
        if (options.json)
          printJson({ run: source.id, path: file.path, size, sha256, ...(await contentJson(file.path, content)) });
        else await printContent(file.path, content);
      }),
    );
};
