import { type Command, InvalidArgumentError, Option } from 'commander';
import { repeatable } from './command.ts';

export interface WitnessFlags {
  readonly witness?: string[];
}

export const quorumOption = (description: string): Option =>
  new Option('--quorum <n>', description).argParser((text) => {
    if (/^[1-9]\d*$/.test(text)) return Number(text);
    throw new InvalidArgumentError('It must be a whole number from 1.');
  });

/** For each command that signs a checkpoint. */
export const addEndorseFlags = (command: Command): Command =>
  command
    .option('--tsa <url>', 'have this RFC 3161 authority timestamp the checkpoint')
    .option('--witness <url>', 'have this C2SP witness cosign the checkpoint (repeatable)', repeatable)
    .addOption(quorumOption('stop unless this many witnesses cosign'));
