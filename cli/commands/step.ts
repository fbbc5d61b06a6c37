import { runStep } from '../../recorder/step/step.ts';
import { type Define, examples, type JsonOption } from '../command.ts';
import { printJson } from '../output.ts';
import { stderr, stdout } from '../streams.ts';

interface Options extends JsonOption {
  readonly output?: string;
}

const HELP = `
The command's output and exit status pass through; with --json, its output goes to stderr.
The step is kept as LABEL.step, .out and .err, and for curl .headers, with the HTTP status and size.
These files are raw: secrets in them are masked by "draft" and "archive".
${examples(
  'probeseal step ping -- curl -sS https://api.acme.test/v1/ping',
  'probeseal step 04b-replay -o runs/acme -- acme-cli create --name demo',
)}`;

const passTo = (stream: NodeJS.WriteStream) => (chunk: Uint8Array) =>
  new Promise<boolean>((resolve) => stream.write(chunk, (failure) => resolve(!failure)));

export const define: Define = (command) => {
  command
    .usage('[options] <label> -- <command...>')
    .argument('<label>', 'such as 04-create; a bare name is given the next number')
    .argument('<command...>', 'the program and its arguments')
    .option('-o, --output <dir>', "the run's folder (default: $PROBESEAL_RUN, which record sets, else this folder)")
    .addHelpText('after', HELP)
    .action(async (label: string, words: string[], { output, json }: Options) => {
      const passed = { stdout: passTo(json ? stderr : stdout), stderr: passTo(stderr) };
      const result = await runStep({ label, command: words, folder: output, ...passed });
      if (json) printJson(result);
      process.exitCode = result.exit;
    });
};
