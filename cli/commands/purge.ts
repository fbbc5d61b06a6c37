import { type PurgeOptions, type PurgeResult, purgeFile } from '../../operations/purge.ts';
import { plural, shortId } from '../../schema/words.ts';
import { type Define, examples, type JsonOption, storeOption } from '../command.ts';
import { print } from '../output.ts';
import { type Piece, table } from '../render/text.ts';

const CAVEATS = [
  'A run with a purged file audits as incomplete.',
  "The file's name, size and digest survive, and a short or guessable file can be found again from its digest.",
  'A file with other bytes may hold the same secret, as a transcript that quotes this one would: purge it too.',
  'Copies already handed out, backups and the folder that was archived are beyond reach: revoke the secret.',
];

const MOST_LISTED = 20;

function renderShared(shared: PurgeResult['shared']): Piece[] {
  if (shared.length === 0) return ['No other file in the store shares these bytes.'];
  const listed = shared.slice(0, MOST_LISTED).map(({ run, path }) => [shortId(run), path]);
  return [
    `The purge also takes ${plural(shared.length, 'other file')} with the same bytes:`,
    ...table(listed, '  '),
    ...(shared.length > MOST_LISTED ? [`  and ${shared.length - MOST_LISTED} more, which --json lists`] : []),
  ];
}

function render({ run, path, sha256, shared, tombstone }: PurgeResult): Piece[] {
  const done = tombstone?.added ? 'purged' : 'already purged';
  return [
    tombstone ? `${done} ${path} from ${run} (log entry ${tombstone.index})` : `would purge ${path} from ${run}`,
    `  sha256: ${sha256}`,
    ...(tombstone ? [`  reason: ${tombstone.reason}`] : []),
    ...renderShared(shared),
    ...CAVEATS,
  ];
}

export const define: Define = (command) =>
  command
    .description(
      'Erase a file that holds a secret, from every stored run that shares its bytes, and log a tombstone. Run ids stay as they are. This cannot be undone.',
    )
    .argument('<run>', 'a stored run')
    .argument('<path>', 'the file, as "probeseal show" lists it')
    .requiredOption('--reason <text>', 'why; it is public and permanent, so do not quote the secret')
    .option('--dry-run', 'show what shares the bytes, and change nothing')
    .addOption(storeOption())
    .addHelpText('after', examples('probeseal purge acme@latest raw/03-signup.json --reason "holds a session cookie"'))
    .action(async (run: string, path: string, options: PurgeOptions & JsonOption) => {
      print(options, { ...(await purgeFile(run, path, options)), caveats: CAVEATS }, render);
    });
