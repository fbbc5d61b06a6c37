import { describeRun, type RunDescription } from '../../operations/show.ts';
import { formatSize, plural, shortDigest } from '../../schema/words.ts';
import { type Define, examples, type StoreOptions, storeOption } from '../command.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { headline } from '../render/outcome.ts';
import { heads, type Piece, paint, table } from '../render/text.ts';

type File = RunDescription['files'][number];

const isBroken = ({ state }: File): boolean => state === 'damaged' || state === 'missing';

function noteOf(file: File): Piece {
  if (file.state !== 'intact') return paint(isBroken(file) ? 'red' : 'yellow', file.state);
  return file.masks > 0 ? `${plural(file.masks, 'secret')} masked` : '';
}

function factsOf(run: RunDescription): [string, string | null][] {
  const rungs = Object.entries(run.rungs).map(([name, points]) => `${name} ${points}`);
  return [
    ['run', run.run],
    ['started', run.started],
    ['outcome', run.outcome],
    ['level', run.level && `${run.level}, ${run.meaning}`],
    ['rungs', rungs.join(', ')],
    ['bonuses', run.bonuses.join(', ')],
    ['findings', run.findings.join(', ')],
    ['published', run.published === null || run.published === run.score ? null : `score ${run.published}`],
    ['rubric', run.rubric],
    ['profile', run.profile],
    ['signer', run.signer ?? 'unsigned'],
    ['excluded', run.excludes.join(', ')],
    ...run.waivers.map(({ fingerprint, reason }): [string, string] => ['waived', `${fingerprint}: ${reason}`]),
    ...run.corrections.map((entry): [string, string] =>
      entry.kind === 'purge'
        ? ['purged', `${entry.time}, ${shortDigest(entry.sha256)}: ${entry.reason}`]
        : [
            'retracted',
            `${entry.time}: ${entry.reason}${entry.supersededBy ? `; superseded by ${entry.supersededBy}` : ''}`,
          ],
    ),
    ...run.faults.map((fault): [string, string] => ['damage', fault]),
  ];
}

const render = (run: RunDescription): Piece[] => [
  paint('bold', headline(run.target, run.verdict, run.score, run.blocker)),
  ...table(factsOf(run).flatMap(([name, value]) => (value ? [[paint('dim', name), value]] : []))),
  '',
  ...table([
    heads('FILE', 'ROLE', 'SIZE', 'SHA256'),
    ...run.files.map((file) => [
      file.path,
      file.role,
      formatSize(file.size),
      file.sha256 ? shortDigest(file.sha256) : '-',
      noteOf(file),
    ]),
  ]),
];

export const define: Define = (command) => {
  command
    .argument('<run>', 'the run. Its files are rehashed; "audit" gives the reasons for its outcome')
    .addOption(storeOption())
    .addHelpText('after', examples('probeseal show acme@latest', 'probeseal show acme.car --json'))
    .action(async (reference: string, options: StoreOptions) => {
      const run = await describeRun(reference, options);
      print(options, run, render);
      if (run.faults.length > 0 || run.files.some(isBroken)) process.exitCode = EXIT.found;
    });
};
