import { inspectFile } from '../../operations/inspect.ts';
import { type Define, examples, type JsonOption } from '../command.ts';
import { print } from '../output.ts';
import { renderInspection } from '../render/inspection.ts';

export const define: Define = (command) => {
  command
    .argument('<file>', "a transcript, entry, rubric, proxy log, step's file or bundle. Nothing in it is checked")
    .addHelpText(
      'after',
      examples(
        'probeseal inspect transcript.md',
        'probeseal inspect egress.log --json',
        'probeseal inspect 05-get.json',
      ),
    )
    .action(async (file: string, options: JsonOption) => print(options, await inspectFile(file), renderInspection));
};
