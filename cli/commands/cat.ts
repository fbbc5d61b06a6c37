import type { RunSource } from '../../evidence/source.ts';
import { collect, equalBytes, fromUtf8, toBase64, toUtf8 } from '../../schema/bytes.ts';
import { enforceSize } from '../../schema/limits.ts';
import type { SealedFile } from '../../schema/manifest.ts';
import { TextFile } from '../../schema/text.ts';
import { findFile, openContents, readWholeOrNothing } from '../../store/contents.ts';
import { withRuns } from '../../store/open.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { printBytes, printJson, printLines } from '../output.ts';

async function hold(source: RunSource, file: SealedFile): Promise<Uint8Array> {
  enforceSize('heldFileBytes', file.size, file.path, 'Send it to a file or a pipe, without --json.');
  return collect(readWholeOrNothing(source, file));
}

async function cat(source: RunSource, file: SealedFile, json: boolean): Promise<void> {
  if (json) {
    const bytes = await hold(source, file);
    const text = fromUtf8(bytes);
    const content = equalBytes(toUtf8(text), bytes)
      ? { encoding: 'utf-8', content: text }
      : { encoding: 'base64', content: toBase64(bytes) };
    printJson({ run: source.id, path: file.path, size: file.size, sha256: file.sha256, ...content });
  } else if (process.stdout.isTTY) {
    const { text } = new TextFile(file.path, await hold(source, file));
    printLines(text.replace(/\n$/, '').replaceAll('\t', '    ').split('\n'));
  } else {
    await printBytes(readWholeOrNothing(source, file));
  }
}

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
        await cat(source, findFile(source, path), options.json ?? false);
      }),
    );
};
