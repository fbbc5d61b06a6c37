import type { TextFile } from '../../schema/text.ts';
import type { Claim } from '../claim.ts';
import { type HeaderRow, readHeader } from './header.ts';
import { type Layout, readBlocks } from './read-blocks.ts';

export type { HeaderRow };

export interface Transcript extends Layout {
  readonly file: TextFile;
  /** The rows of the header table, in order. A label may repeat. */
  readonly header: readonly HeaderRow[];
  readonly entryPath: Claim<string> | undefined;
  readonly rubricPath: Claim<string> | undefined;
  readonly humanInterventions: Claim<number> | undefined;
}

/** `file` may be only the start of a large file. */
export const looksLikeTranscript = (file: TextFile): boolean => /probe transcript/i.test(file.text);

export function readTranscript(file: TextFile): Transcript {
  const layout = readBlocks(file.text);
  const header = readHeader(layout.blocks);
  const claim = <T>(label: string, pattern: RegExp, read: (text: string) => T): Claim<T> | undefined => {
    const cell = header.find((row) => row.label === label)?.cell;
    const found = cell && pattern.exec(cell.plain.slice(0, 999))?.[0];
    return cell && found ? { value: read(found), place: file.place(cell.start) } : undefined;
  };
  const path = /[^\s[(]+\.(?:ya?ml|json)/i;
  return {
    file,
    ...layout,
    header,
    entryPath: claim('entry', path, String),
    rubricPath: claim('rubric', path, String),
    humanInterventions: claim('human interventions', /^\d+/, Number),
  };
}
