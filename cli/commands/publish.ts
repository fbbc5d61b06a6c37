import { plural, shortId } from '../../schema/words.ts';
import { type PublishOptions, type PublishResult, publish } from '../../viewer/site/publish.ts';
import { type Define, examples, type JsonOption, signOption, storeOption } from '../command.ts';
import { addEndorseFlags, type WitnessFlags } from '../endorse-options.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';
import { headline, paintOutcome } from '../render/outcome.ts';
import { line, type Piece } from '../render/text.ts';

const MOST_LISTED = 20;

function renderRun({
  run,
  target,
  verdict,
  score,
  outcome,
  level,
  retraction,
  purged,
}: PublishResult['runs'][number]): Piece {
  const remarks = `${retraction ? ', retracted' : ''}${purged ? ', with a file purged' : ''}`;
  return line`  ${shortId(run)}  ${headline(target, verdict, score)}; ${paintOutcome(outcome)}${remarks}${level ? `; level ${level}` : ''}`;
}

function render({ destination, origin, signer, size, previousSize, runs, uploaded, notes }: PublishResult): Piece[] {
  const growth = previousSize > 0 && previousSize < size ? ` (it had ${previousSize})` : '';
  const failed = runs.filter(({ outcome }) => outcome === 'failed');
  const listed = runs.length > MOST_LISTED ? failed.slice(0, MOST_LISTED) : runs;
  return [
    uploaded.length === 0
      ? `nothing is new for ${destination}; if its files were lost or altered, --all writes them again`
      : `published ${plural(runs.length, 'run')} to ${destination}, writing ${plural(uploaded.length, 'file')}`,
    ...listed.map(renderRun),
    `The log ${origin} has ${plural(size, 'entry', 'entries')}${growth}, signed by ${signer}.`,
    ...(failed.length > 0 ? [`note: the site shows ${plural(failed.length, 'run')} as failed`] : []),
    ...notes.map((note) => `note: ${note}`),
  ];
}

export const define: Define = (command) => {
  addEndorseFlags(command)
    .description(
      'Publish the store as a static site: signed bundles, the log, and pages that audit themselves. Only what is new is written, and a publish that was cut off can be run again.',
    )
    .argument('<dest>', 'a folder, or s3://bucket/prefix (with the usual AWS_* variables, and AWS_ENDPOINT_URL)')
    .addOption(signOption())
    .option('--all', 'sign every run anew and write every file, as after a change of key or damage to the site')
    .addOption(storeOption())
    .addHelpText(
      'after',
      `${examples('probeseal publish site --sign publisher.key', 'probeseal publish s3://verdicts/probe-1 --sign publisher.key')}
Exit status: 0 published, whatever the audits say; 1 a run is damaged or holds a secret, or a witness reports a fork; 2 could not run.`,
    )
    .action(async (destination: string, options: PublishOptions & JsonOption & WitnessFlags) => {
      const result = await withProgress('publishing', (onProgress) =>
        publish(destination, { ...options, witnesses: options.witness, onProgress }),
      );
      print(options, result, render);
    });
};
