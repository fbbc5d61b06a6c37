import { type InitResult, init } from '../../operations/init.ts';
import { type Define, examples, type JsonOption } from '../command.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { line, type Piece, paint, spaced, table } from '../render/text.ts';

const MOST_SHOWN = 12;
const NOTHING_FOUND =
  "Wrote nothing. If this is the index's root, add those digests to each entry, under any keys. docs/profiles.md has an example.";

const more = (count: number): string[] =>
  count > MOST_SHOWN ? [`and ${count - MOST_SHOWN} more, which --json lists`] : [];

function renderPins(pins: InitResult['pins']): Piece[] {
  const entries = [...new Set(pins.map(({ entry }) => entry))];
  const row = ({ of, file, sha256 }: InitResult['pins'][number]) => [
    `${of}_sha256:`,
    sha256 ?? paint('red', 'unknown'),
    paint('dim', file ? `# ${file}` : `# run sha256sum on the entry's ${of}`),
  ];
  return spaced<Piece>([
    ['An entry must hold the sha256 of its rubric and of its transcript. Add them, under these keys or your own:'],
    ...entries
      .slice(0, MOST_SHOWN)
      .map((path) => [paint('bold', path), ...table(pins.filter(({ entry }) => entry === path).map(row), '  ')]),
    more(entries.length),
    [
      'If a file holds several probes, give each its own two digests. If you edit a transcript, renew its digest.',
      'Wrote nothing. Add the digests, and run "probeseal init" again.',
    ],
  ]);
}

function render({ profile, pins, layouts, rules, assumed, missing }: InitResult): Piece[] {
  if (pins.length > 0) return renderPins(pins);
  const next =
    missing.length > 0
      ? 'Edit it to supply what is missing.'
      : 'Check each guess, then run "probeseal archive" on a run\'s folder.';
  return spaced<Piece>([
    ...layouts.map((layout) => [
      paint('bold', `The ${layout.of} in ${layout.in || "the runs' folders"}`),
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
      ...more(missing.length),
    ],
    [profile ? `Wrote ${profile}. ${next}` : NOTHING_FOUND],
  ]);
}

export const define: Define = (command) =>
  command
    .argument('[dir]', "the root of the index's repository", '.')
    .addHelpText(
      'after',
      `${examples('probeseal init', 'probeseal init && probeseal archive runs/acme')}
Exit status: 0 written; 2 could not run, or a profile exists; 3 something essential is missing, such as the entries' digests.`,
    )
    .action(async (folder: string, options: JsonOption) => {
      const result = await init(folder);
      print(options, result, render);
      if (result.missing.length > 0) process.exitCode = EXIT.incomplete;
    });
