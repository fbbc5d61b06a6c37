import type { TextFile } from '../../schema/text.ts';
import type { Claim } from '../claim.ts';
import type { Block, Cell } from './blocks.ts';

export interface HeaderRow {
  /** In lower case, with single spaces and no emphasis or remark in brackets: "sandbox up" for "**Sandbox up** (first)". */
  readonly label: string;
  readonly cell: Cell;
}

export interface Transcript {
  readonly file: TextFile;
  /** Its line breaks were replaced by spaces. */
  readonly flattened: boolean;
  readonly blocks: readonly Block[];
  /** The rows of the header table, in order. A label may repeat. */
  readonly header: readonly HeaderRow[];
  readonly entryPath: Claim<string> | undefined;
  readonly rubricPath: Claim<string> | undefined;
  readonly humanInterventions: Claim<number> | undefined;
}

/** `file` may be only the start of a large file. */
export const looksLikeTranscript = (file: TextFile): boolean => /probe transcript/i.test(file.text);

export function readTranscript(file: TextFile): Transcript {
  const none = undefined;
  return {
    file,
    flattened: false,
    blocks: [],
    header: [],
    entryPath: none,
    rubricPath: none,
    humanInterventions: none,
  };
}
