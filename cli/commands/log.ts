import { type LogListing, listLog } from '../../operations/list-log.ts';
import { isCorrection, type LogEntry } from '../../schema/log-entry.ts';
import { plural, shortDigest, shortId } from '../../schema/words.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { print } from '../output.ts';
import { heads, line, type Piece, table } from '../render/text.ts';

function noteOn(entry: LogEntry): string {
  if (!isCorrection(entry)) return '';
  if (entry.kind === 'purge') return `${entry.reason} (sha256 ${shortDigest(entry.sha256)})`;
  return entry.supersededBy ? `${entry.reason} (superseded by ${shortId(entry.supersededBy)})` : entry.reason;
}

function render({ origin, size, root, entries }: LogListing): Piece[] {
  const rows = entries.map((entry) => [
    entry.index,
    entry.time,
    entry.kind,
    shortId(entry.run),
    entry.target ?? '',
    noteOn(entry),
  ]);
  return [
    ...(rows.length > 0 ? [...table([heads('INDEX', 'TIME', 'EVENT', 'RUN', 'TARGET', 'REASON'), ...rows]), ''] : []),
    line`${origin}: ${plural(size, 'entry', 'entries')}, root ${root}`,
  ];
}

export const define: Define = (command) =>
  command
    .description("Show the store's log, oldest first: every archive, import, retraction and purge.")
    .argument('[run]', 'show only the entries that concern this stored run')
    .addOption(storeOption())
    .addHelpText('after', examples('probeseal log', 'probeseal log acme@latest --json'))
    .action(async (run: string | undefined, options: StoreOptions) => {
      print(options, await listLog({ ...options, run }), render);
    });
