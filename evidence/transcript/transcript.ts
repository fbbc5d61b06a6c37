import { type Claim, isNone } from '../../rubric/claim.ts';
import type { TextFile } from '../../schema/text.ts';
import { type HeaderRow, readHeader } from './header.ts';
import { type Layout, readBlocks } from './read-blocks.ts';
import { readScoring, type ScoringRow } from './scoring.ts';

export type { HeaderRow };

export interface Transcript extends Layout {
  readonly file: TextFile;
  /** The rows of the header table, in order. A label may repeat. */
  readonly header: readonly HeaderRow[];
  /** The rows of the scoring table, in order. A dimension may repeat. */
  readonly scoring: readonly ScoringRow[];
  readonly entryPath: Claim<string> | undefined;
  readonly rubricPath: Claim<string> | undefined;
  /** The rubric's sha256 in lower case, from each header row that gives one. */
  readonly rubricPins: readonly Claim<string>[];
  /** From each row that gives only the start of that sha256, and perhaps its end: "0123abcd…ef01". */
  readonly shortPins: readonly Claim<string>[];
  readonly humanInterventions: Claim<number> | undefined;
}

const TITLE = /^#\s+[*_]*probe transcript[*_]*(?:\s*[—–:(|-]|\s*\n|$)/i;
const SNIFFED_CHARACTERS = 65_536;

/** By its title or its header table, but not by an example of either in a fence. `file` may be only a file's start. */
export function looksLikeTranscript({ text }: TextFile): boolean {
  const head = text.slice(0, SNIFFED_CHARACTERS);
  if (TITLE.test(head.slice(0, 200))) return true;
  if (!/^[^[{]|^\[[^\s"[{]/.test(head.slice(0, 200).trimStart()) || !/verdict|probe transcript/i.test(head))
    return false;
  const { blocks } = readBlocks(head);
  const labels = new Set(readHeader(blocks).map(({ label }) => label));
  const telling = ['entry', 'rubric', 'probe id', 'sandbox up', 'wall clock'].filter((label) => labels.has(label));
  const title = blocks.find(({ kind }) => kind === 'prose')?.text.slice(0, 200) ?? '';
  // A page that documents the format has the same labels, but no digest or date beside them.
  return (
    TITLE.test(title) || (labels.has('verdict') && telling.length > 1 && /[\da-f]{64}|\d{4}-\d\d-\d\d/i.test(head))
  );
}

/** A path in a code span, which may hold spaces; else one in a link or on its own. */
function pathIn(text: string): string | undefined {
  const match = /`([^`]+\.(?:ya?ml|json))`|([^\s[\]()*`<]+\.(?:ya?ml|json))\b/i.exec(text);
  return match?.[1] ?? match?.[2];
}

function shortPinIn(text: string): string | undefined {
  const [, start, end = ''] = /sha-?256\W{1,4}([\da-f]{8,63})(?:(?:…|\.{3})([\da-f]{0,56}))?(?!\w)/i.exec(text) ?? [];
  return start && `${start}…${end}`.toLowerCase();
}

export function readTranscript(file: TextFile): Transcript {
  const layout = readBlocks(file.text);
  const header = readHeader(layout.blocks);
  const claims = <T>(label: RegExp, read: (text: string) => T | undefined): Claim<T>[] =>
    header.flatMap((row) => {
      const value = label.test(row.label) ? read(row.cell.visible.slice(0, 1200)) : undefined;
      return value === undefined ? [] : [{ value, place: file.place(row.cell.start) }];
    });
  const interventions = claims(/^human interventions?$/, (text) => {
    const [, digits, word = ''] = /^[\s*_`]*(?:(\d{1,9})|([a-z]+))/i.exec(text) ?? [];
    if (digits) return Number(digits);
    return word && (isNone(word) || /^zero$/i.test(word)) ? 0 : undefined;
  });
  return {
    file,
    ...layout,
    header,
    scoring: readScoring(layout.blocks),
    entryPath: claims(/^entry$/, pathIn)[0],
    rubricPath: claims(/^rubric$/, pathIn)[0],
    rubricPins: claims(/^rubric\b/, (text) => /(?<![\da-f])[\da-f]{64}(?![\da-f])/i.exec(text)?.[0].toLowerCase()),
    shortPins: claims(/^rubric\b/, shortPinIn),
    humanInterventions: interventions[0],
  };
}
