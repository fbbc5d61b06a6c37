import { plural, shortId } from '../../schema/words.ts';
import { withStore } from '../../store/open.ts';
import { type Purged, purgeFile } from '../../store/purge.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { print } from '../output.ts';
import { line, type Piece, table } from '../render/text.ts';

const CAVEATS = [
  "The file's name, size and digest survive, and a short or guessable file can be found again from its digest.",
  'Copies already handed out, backups and the folder that was archived are beyond reach: revoke the secret.',
];

const MOST_LISTED = 20;

function render({ file, entry, position, added, shared }: Purged): Piece[] {
  const listed = shared.slice(0, MOST_LISTED).map(({ run, path }) => [shortId(run), path]);
  return [
    line`${added ? 'purged' : 'already purged'} ${file.path} from ${file.run} (log entry ${position})`,
    line`  sha256: ${entry.sha256}`,
    line`  reason: ${entry.reason}`,
    shared.length === 0
      ? 'No other file in the store shares these bytes. The run now audits as incomplete.'
      : `These bytes were shared with ${plural(shared.length, 'other file')}, purged too. Each run now audits as incomplete:`,
    ...table(listed, '  '),
    ...(shared.length > MOST_LISTED ? [`  and ${shared.length - MOST_LISTED} more, which --json lists`] : []),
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
    .addOption(storeOption())
    .addHelpText('after', examples('probeseal purge acme@latest raw/03-signup.json --reason "holds a session cookie"'))
    .action(async (run: string, path: string, options: StoreOptions & { reason: string }) => {
      const purged = await withStore(options, (store) => purgeFile(store, run, path, options.reason));
      const { entry, file, position, added, shared } = purged;
      print(options, { ...entry, ...file, index: position, added, shared, caveats: CAVEATS }, () => render(purged));
    });
