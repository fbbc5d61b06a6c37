import { type ScanOptions, type ScanResult, scanFiles } from '../../operations/scan.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { listOf, plural } from '../../schema/words.ts';
import { STDIN } from '../../store/folder/scan-inputs.ts';
import { type Define, examples, type JsonOption, repeatable } from '../command.ts';
import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';
import { renderSecrets } from '../render/secrets.ts';
import { type Piece, paint } from '../render/text.ts';

const secretsOf = ({ findings }: ScanResult) => findings.filter(({ severity }) => severity === 'error');

function render(result: ScanResult): Piece[] {
  const { files, rules, skipped, unscanned } = result;
  const secrets = secretsOf(result);
  const gaps = unscanned.length > 0 ? `; ${unscanned.length} not fully searched` : '';
  const holders = new Set(secrets.map(({ file }) => file)).size;
  return [
    ...renderSecrets(result),
    ...(skipped.length > 0 ? [`skipped ${listOf(skipped.map(({ file, reason }) => `${file} (${reason})`))}`] : []),
    ...(secrets.length === 0
      ? [paint('green', `no secret detected by rules version ${rules} in ${plural(files, 'file')}${gaps}`)]
      : [
          paint('red', `${plural(secrets.length, 'secret')} in ${holders} of ${plural(files, 'file')}${gaps}`),
          'hint: "probeseal redact FILE" prints a masked copy. If one is harmless, give its fingerprint to --waive.',
        ]),
  ];
}

export const define: Define = (command) => {
  command
    .argument('[path...]', 'files and folders; "-", or none, reads standard input')
    .option('--exclude <glob>', 'leave out what matches in a folder, as in .gitignore (repeatable)', repeatable)
    .option(
      '--secret-env <name>',
      'search for the value of this variable, as well as $PROBE_WALLET_KEY (repeatable)',
      repeatable,
    )
    .option('--waive <fingerprint>', 'pass a finding that is not a secret (repeatable)', repeatable)
    .addHelpText(
      'after',
      `${examples('probeseal scan runs/acme', 'git diff --cached | probeseal scan', 'probeseal scan . --exclude fixtures/')}
Exit status: 0 no secret, whatever the warnings; 1 a secret; 2 could not run.`,
    )
    .action(async (paths: string[], options: ScanOptions & JsonOption) => {
      if (paths.length === 0 && process.stdin.isTTY) {
        throw new ProbesealError('usage', 'there is nothing to scan', {
          hint: 'Name a file or a folder, or pipe text in.',
        });
      }
      const inputs = paths.length > 0 ? paths : [STDIN];
      const result = await withProgress('scanning', (onProgress) => scanFiles(inputs, { ...options, onProgress }));
      print(options, result, render);
      process.exitCode = secretsOf(result).length > 0 ? EXIT.found : EXIT.ok;
    });
};
