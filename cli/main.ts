import { Command, CommanderError } from 'commander';
import { ProbesealError } from '../schema/errors.ts';
import { VERSION } from '../schema/version.ts';
import { COMMANDS, type CommandName, GROUPS } from './catalogue.ts';
import { type Define, examples } from './command.ts';
import { EXIT } from './exit.ts';
import { reportFailure } from './failure.ts';
import { stderr, stdout } from './streams.ts';

/** Gives each command's code. */
export type Loaders = Record<CommandName, () => Promise<{ define: Define }>>;

const FOOTER = `${examples(
  'probeseal archive runs/acme',
  'probeseal export acme@latest -o acme.car',
  'probeseal audit acme.car',
  'probeseal diff acme',
)}
RUN is a run id or a unique prefix, SLUG@latest, SLUG@prev, or a path to a bundle, folder or transcript.
Exit status: 0 done or verified; 1 failed or different; 2 could not run; 3 incomplete.`;

async function buildProgram(args: readonly string[], loaders: Loaders): Promise<Command> {
  const program = new Command('probeseal')
    .description('Seal the evidence of an automated probe, and audit its verdict offline.')
    .version(VERSION)
    .addHelpText('after', FOOTER)
    .helpCommand(false)
    .enablePositionalOptions()
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(text),
      outputError: () => {},
    })
    .exitOverride();
  const named = COMMANDS.filter(([name]) => name === args[0]);
  for (const [name, group, summary] of named.length > 0 ? named : COMMANDS) {
    const command = program.command(name).summary(summary).description(`${summary}.`).helpGroup(GROUPS[group]);
    if (name !== args[0]) continue;
    const { define } = await loaders[name]();
    define(command);
    command.option('--json', 'print one JSON document, errors too');
  }
  return program;
}

function fromCommander({ message }: CommanderError, name: string | undefined): ProbesealError {
  const command = COMMANDS.some(([known]) => known === name) ? `probeseal ${name}` : 'probeseal';
  const text = message.replace(/^error: /, '').replaceAll('\n', ' ');
  return new ProbesealError('usage', text, { hint: `See "${command} --help".` });
}

export async function main(given: readonly string[], loaders: Loaders): Promise<void> {
  const args = given[0] === 'help' ? [...given.slice(1, 2), '--help'] : given;
  try {
    await (await buildProgram(args, loaders)).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && (error.exitCode === 0 || error.code === 'commander.help')) {
      process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.couldNotRun;
      return;
    }
    const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
    process.exitCode = reportFailure(
      error instanceof CommanderError ? fromCommander(error, args[0]) : error,
      own.includes('--json'),
    );
  }
}
