import { platform } from '#platform';
import type { Rubric } from '../schema/generated/rubric.ts';
import type { TextFile } from '../schema/text.ts';

export type { Rubric };

export interface RubricFile {
  readonly path: string;
  /** Of the exact bytes. */
  readonly sha256: string;
  /** Absent if the file is not in our shape. */
  readonly rubric: Rubric | undefined;
}

export const looksLikeRubric = (file: TextFile): boolean => /"rungs"/.test(file.text);

export function readRubric(path: string, bytes: Uint8Array): RubricFile {
  return { path, sha256: platform.sha256Hex(bytes), rubric: undefined };
}
