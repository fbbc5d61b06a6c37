import { type Command, Option } from 'commander';
import { ProbesealError } from '../schema/errors.ts';

/** What each file of `commands/` exports as `define`. Every command is given `--json` besides. */
export type Define = (command: Command) => void;

export interface JsonOption {
  readonly json?: boolean;
}

export interface StoreOptions extends JsonOption {
  readonly store?: string;
}

export interface SheetOptions extends JsonOption {
  readonly csv?: boolean;
}

export const csvOption = (): Option => new Option('--csv', 'print CSV, for a spreadsheet').conflicts('json');

export const storeOption = (): Option =>
  new Option('--store <dir>', 'the store (default: $PROBESEAL_STORE, else the nearest .probeseal)');

export const signOption = (): Option =>
  new Option('--sign <key>', 'the private key file to sign with (default: $PROBESEAL_SIGNING_KEY)');

/** The parser of an option that may be given several times. */
export const repeatable = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export function requireRunOrAll(command: string, reference: string | undefined, all = false, flags = '--all'): void {
  if (all === (reference === undefined)) return;
  throw new ProbesealError('usage', `${command} takes either a RUN or ${flags}`, {
    hint: `See "probeseal ${command} --help".`,
  });
}

/** For `addHelpText('after', …)`. */
export const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  ${line}\n`).join('')}`;
