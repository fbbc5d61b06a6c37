import { type Command, Option } from 'commander';
import { repeatable } from './command.ts';
import { parseCount } from './parsers.ts';

export interface WitnessFlags {
  readonly witness?: string[];
}

export const quorumOption = (description: string): Option =>
  new Option('--quorum <n>', description).argParser(parseCount);

/** For each command that signs a checkpoint. */
export const addEndorseFlags = (command: Command): Command =>
  command
    .option('--tsa <url>', 'have this RFC 3161 authority timestamp the checkpoint')
    .option('--witness <url>', 'have this C2SP witness cosign the checkpoint (repeatable)', repeatable)
    .addOption(quorumOption('stop unless this many witnesses cosign'));
