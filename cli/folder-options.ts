import type { Command } from 'commander';
import { ProbesealError } from '../schema/errors.ts';
import type { FolderOptions } from '../store/folder/seal.ts';
import { repeatable } from './command.ts';

export interface FolderFlags extends Omit<FolderOptions, 'waivers'> {
  readonly waive?: readonly string[];
  readonly reason?: readonly string[];
}

/** The flags that `archive` shares with `audit`, since auditing a folder is a dry run of archiving it. */
export function addFolderFlags(command: Command): Command {
  return command
    .option('--transcript <file>', 'the transcript, if several files could be it')
    .option('--target <slug>', 'file the run under this name, if it has no entry yet')
    .option('--exclude <glob>', 'leave out what matches, as in .gitignore (repeatable)', repeatable)
    .option(
      '--secret-env <name>',
      'mask the value of this variable, as well as $PROBE_WALLET_KEY (repeatable)',
      repeatable,
    )
    .option('--waive <fingerprint>', 'keep a finding that is not a secret (repeatable)', repeatable)
    .option('--reason <text>', 'the public reason for --waive: give one for all waivers, or one for each', repeatable);
}

export function waiversOf({ waive = [], reason = [] }: FolderFlags): FolderOptions['waivers'] {
  if (reason.length !== waive.length && (reason.length !== 1 || waive.length === 0)) {
    throw new ProbesealError('usage', '--waive and --reason go together', {
      hint: 'Give one --reason for all the waivers, or one for each.',
    });
  }
  return waive.map((fingerprint, index) => ({ fingerprint, reason: reason[index] ?? reason[0] ?? '' }));
}
