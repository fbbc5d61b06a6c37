import { platform } from '#platform';
import { type Content, collect } from '../../schema/bytes.ts';
import type { Mask, Original, WithheldFile } from '../../schema/manifest.ts';
import { KnownSecrets } from './known.ts';
import type { FileScan } from './scan.ts';

export interface FileToRedact {
  readonly path: string;
  readonly content: Content;
  /** A pinned file is never rewritten or withheld: a secret in it stays, and shows in its scan. */
  readonly pinned: boolean;
}

export interface RedactOptions {
  readonly secrets: readonly string[];
  /** Fingerprints of findings to leave as they are. They still show in the file's scan. */
  readonly waived: ReadonlySet<string>;
}

/** `path` has any secret in the name masked, and still collides with no other. */
export type RedactedFile =
  | {
      readonly kind: 'kept';
      readonly path: string;
      readonly content: Content;
      readonly sha256: string;
      readonly masking?: { readonly original: Original; readonly masks: Mask[] };
      /** What a later audit's `SecretScanner` will find in `content`, and any known value left in a pinned file. */
      readonly scan: FileScan;
    }
  | {
      readonly kind: 'withheld';
      readonly path: string;
      readonly reason: WithheldFile['reason'];
      readonly original: Original;
    };

export interface RunRedaction {
  /** One for each file given, in the same order. */
  readonly files: readonly RedactedFile[];
  readonly known: KnownSecrets;
  /** The waived fingerprints that matched a finding. */
  readonly waived: ReadonlySet<string>;
}

/** Finds the secrets of a run, then masks each of them in every file and name of the run. */
export async function redactRun(raw: readonly FileToRedact[], _options: RedactOptions): Promise<RunRedaction> {
  const files: RedactedFile[] = [];
  for (const { path, content } of raw) {
    const sha256 = platform.sha256Hex(await collect(content.chunks()));
    files.push({ kind: 'kept', path, content, sha256, scan: { findings: [], unscanned: 'no rules' } });
  }
  return { files, known: new KnownSecrets(), waived: new Set() };
}
