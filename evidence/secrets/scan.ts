import type { Severity } from '../../schema/report.ts';
import type { KnownSecrets } from './known.ts';

/** Rises whenever a rule changes what is found or how it is masked. */
export const SECRET_RULES_VERSION = 1;

/** Never holds the value. */
export interface SecretFinding {
  readonly file: string;
  readonly rule: string;
  readonly severity: Severity;
  readonly line: number;
  /** In bytes of the file as it is. */
  readonly offset: number;
  readonly fingerprint: string;
  readonly message: string;
}

export interface FileScan {
  readonly findings: readonly SecretFinding[];
  /** Why the file, or a part of it, could not be searched. */
  readonly unscanned?: string;
}

/** Searches one file's name and bytes in bounded memory. Each value found is added to `known`. */
export class SecretScanner {
  constructor(_path: string, _known: KnownSecrets) {}

  push(_chunk: Uint8Array): void {}

  finish(): FileScan {
    return { findings: [], unscanned: 'no rules' };
  }
}

/** The secrets in a short text that is no file, such as the reason for a waiver. `label` names it in findings. */
export function scanText(_label: string, _text: string): readonly SecretFinding[] {
  return [];
}
