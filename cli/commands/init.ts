import { type InitResult, init } from '../../operations/init.ts';
import { type Define, examples, type JsonOption } from '../command.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { line, type Piece, paint, spaced, table } from '../render/text.ts';

const MOST_SHOWN = 12;

function render({ profile, layouts, rules, assumed, missing }: InitResult): Piece[] {
  const next =
    missing.length > 0
      ? 'Edit it to supply what is missing.'
      : 'Check each guess, then run "probeseal archive" on a run\'s folder.';
  return spaced<Piece>([
    ...layouts.map((layout) => [
      paint('bold', `The ${layout.of} in ${layout.in}`),
      ...table(
        layout.fields.map(({ field, pointer, found }) => [
          field,
          pointer ?? paint('red', 'not found'),
          paint('dim', found ?? ''),
        ]),
        '  ',
      ),
    ]),
    rules.length > 0 ? [paint('bold', 'The rules'), ...rules.map((rule) => `  ${rule}`)] : [],
    [
      ...assumed.map((guess) => line`${paint('yellow', 'check')}: ${guess}`),
      ...missing.slice(0, MOST_SHOWN).map((gap) => line`${paint('yellow', 'missing')}: ${gap}`),
      ...(missing.length > MOST_SHOWN ? [`and ${missing.length - MOST_SHOWN} more, which --json lists`] : []),
    ],
    [profile ? `Wrote ${profile}. ${next}` : "Wrote nothing. Run this at the root of the index's repository."],
  ]);
}

export const define: Define = (command) =>
  command
    .argument('[dir]', "the root of the index's repository", '.')
    .addHelpText(
      'after',
      `${examples('probeseal init', 'probeseal init && probeseal archive runs/acme')}
Exit status: 0 written; 2 could not run, or a profile exists; 3 something essential is missing.`,
    )
    .action(async (folder: string, options: JsonOption) => {
      const result = await init(folder);
      print(options, result, render);
      if (result.missing.length > 0) process.exitCode = EXIT.incomplete;
    });
