import { Option } from 'commander';
import { whatChanged } from '../../recorder/draft/answers.ts';
import type { Carried } from '../../recorder/draft/carry.ts';
import { type Cited, cite } from '../../recorder/draft/cite.ts';
import { type Drafted, type DraftOptions, draft } from '../../recorder/draft/draft.ts';
import { type Finished, finishDraft } from '../../recorder/draft/finish.ts';
import { commandLine } from '../../recorder/shell.ts';
import { listOf, plural, shortId } from '../../schema/words.ts';
import { type Define, examples, type JsonOption, repeatable, storeOption } from '../command.ts';
import { print, printNotes } from '../output.ts';
import { headline } from '../render/outcome.ts';
import { type Piece, paint, table, warning } from '../render/text.ts';

type Options = DraftOptions & JsonOption & { readonly finish?: boolean; readonly cite?: boolean };

const HELP = `
The draft holds what the evidence shows, with secrets masked, and TODO wherever you must judge.
Replace each TODO in the transcript, then run it again with --finish. Your text is never overwritten.
${examples(
  'probeseal draft runs/acme --rubric rubric/v1.json',
  'probeseal draft runs/acme-2 --rubric rubric/v1.json --task-from runs/acme/entries/acme.yaml',
  'probeseal draft runs/acme-2 --like acme@latest',
  'probeseal draft runs/acme --finish',
  'probeseal draft runs/acme --cite',
)}`;

function renderLike({ like }: Drafted): Piece[] {
  if (!like) return [];
  const inState = (wanted: Carried['state']) => like.judgements.filter(({ state }) => state === wanted);
  const named = (items: readonly Carried[]) =>
    listOf(
      items.map(({ name }) => name),
      items.length,
    );
  const [carried, untested, open] = [inState('carried'), inState('untested'), inState('open')];
  return [
    carried.length > 0
      ? `Carried over from ${shortId(like.run)}, since their conditions still hold: ${named(carried)}.`
      : `Nothing could be carried over from ${shortId(like.run)}.`,
    ...(untested.length > 0 ? [`Left off as before, with no condition to test: ${named(untested)}.`] : []),
    ...(open.length > 0 ? ['Yours to judge:'] : []),
    ...table(
      open.map((item) => [paint('yellow', item.name), whatChanged(item)]),
      '  ',
    ),
  ];
}

/** The next command must be given the same profile. */
const nextCommand = ({ profile }: Options, ...words: string[]): string =>
  commandLine(['probeseal', ...words, ...(profile ? ['--profile', profile] : [])]);

const renderDraft = (folder: string, options: Options) => (drafted: Drafted) => [
  `Drafted ${drafted.target} from ${plural(drafted.steps, 'step')} and ${plural(drafted.lifetimes, 'sandbox lifetime')}.`,
  ...renderLike(drafted),
  ...table(
    [
      [drafted.transcript, 'replace each TODO, as listed below'],
      [
        drafted.entry,
        drafted.like || options.taskFrom
          ? 'cite evidence under because for what you judge'
          : "pass_when is yours to write: the reference task's machine check",
      ],
      [drafted.rubric, 'pinned; leave it as it is'],
    ],
    '  ',
  ),
  'The TODOs in the transcript:',
  ...drafted.todo.map((kind) => `  ${kind}`),
  paint('dim', `Then: ${nextCommand(options, 'draft', folder, '--finish')}`),
];

const renderFinished =
  (folder: string, options: Options) =>
  ({ target, verdict, blocker, score, arithmetic, entry }: Finished): Piece[] => [
    `${headline(target, verdict, score, blocker)}${arithmetic === String(score) ? '' : ` (${arithmetic})`}`,
    `Wrote the judgement, the score and the pins to ${entry}.`,
    paint('dim', `Finish again after any edit to the transcript. Next: ${nextCommand(options, 'archive', folder)}`),
  ];

const renderCited = ({ transcript, entry, cited, left }: Cited): Piece[] => [
  `Cited ${plural(cited.length, 'fence')} in ${transcript}${left.length > 0 ? `, and left ${left.length}` : ''}.`,
  ...table(
    [
      ...cited.map(({ line, source }) => ({ line, words: `from=${source}` })),
      ...left.map(({ line, reason }) => ({ line, words: `left: ${reason}` })),
    ]
      .sort((a, b) => a.line - b.line)
      .map(({ line, words }) => [`line ${line}`, words]),
    '  ',
  ),
  ...(entry ? [`Pinned the transcript again in ${entry}.`] : []),
  ...(left.length > 0
    ? [paint('dim', 'Cite the rest by hand, or mark a fence that is not a quote with from=none.')]
    : []),
];

function report<T extends { notes: readonly string[] }>(options: Options, result: T, render: (result: T) => Piece[]) {
  if (!options.json) printNotes(result.notes.map(warning));
  print(options, result, render);
}

export const define: Define = (command) => {
  const drafting = (flags: string, description: string) => new Option(flags, description).conflicts('finish');
  command
    .argument('<dir>', "the folder that record or step wrote to, or that holds a HAR file or an agent's log")
    .option('--rubric <file>', "the rubric to judge by, which is copied in (default: the folder's, else an example)")
    .option('--profile <file>', 'the profile, if it is not the nearest probeseal.yaml')
    .addOption(drafting('--task-from <entry>', 'take the reference task and pass_when from an earlier entry'))
    .addOption(
      drafting(
        '--like <run>',
        "carry over an earlier run's task, and each judgement whose conditions still hold",
      ).conflicts('taskFrom'),
    )
    .addOption(drafting('--target <slug>', "for steps taken without record (default: the folder's name)"))
    .option('--secret-env <name>', "mask this variable's value too (repeatable)", repeatable)
    .option('--finish', "copy the transcript's judgement into the entry, with the score and the pins")
    .addOption(
      new Option(
        '--cite',
        "add from= to an existing transcript's fences, where only one file can be the source",
      ).conflicts(['finish', 'rubric', 'like', 'taskFrom', 'target']),
    )
    .addOption(storeOption())
    .addHelpText('after', HELP)
    .action(async (folder: string, options: Options) => {
      if (options.cite) report(options, await cite(folder, options.secretEnv, options.profile), renderCited);
      else if (options.finish) report(options, await finishDraft(folder, options), renderFinished(folder, options));
      else report(options, await draft(folder, options), renderDraft(folder, options));
    });
};
