import type { Claim } from '../../rubric/claim.ts';
import type { TextFile } from '../../schema/text.ts';
import { type Fact, type HeaderRow, readHeader } from './header.ts';
import { readInterventions } from './interventions.ts';
import { type Document, readDocument } from './texts.ts';

export type { HeaderRow };

export interface Transcript extends Document {
  /** The facts of the run, however they are laid out. A fact may repeat. */
  readonly header: readonly HeaderRow[];
  readonly entryPath: Claim<string> | undefined;
  readonly rubricPath: Claim<string> | undefined;
  /** The rubric's sha256 in lower case, from each header row that gives one. */
  readonly rubricPins: readonly Claim<string>[];
  /** From each row that gives only the start of that sha256, and perhaps its end: "0123abcd…ef01". */
  readonly shortPins: readonly Claim<string>[];
  /** The first count of them that has a label. */
  readonly humanInterventions: Claim<number> | undefined;
  /** Every count of them, in a header or in a sentence. */
  readonly interventionCounts: readonly Claim<number>[];
}

const TITLE = /^#\s+[*_]*probe transcript[*_]*(?:\s*[—–:(|-]|\s*\n|$)/i;
export const SNIFFED_CHARACTERS = 65_536;

/** By its title or its header, but not by an example of either in a fence. `file` may be only a file's start. */
export function looksLikeTranscript(file: TextFile): boolean {
  const head = file.text.slice(0, SNIFFED_CHARACTERS);
  if (TITLE.test(head.slice(0, 200))) return true;
  if (!/^[^[{]|^\[[^\s"[{]/.test(head.slice(0, 200).trimStart()) || !/verdict|probe transcript/i.test(head))
    return false;
  const document = readDocument(file, head);
  const rows = readHeader(document).filter(({ text }) => text?.kind !== 'fence');
  const facts = new Set(rows.flatMap(({ fact, unambiguous }) => (unambiguous ? [fact] : [])));
  const title = document.blocks.find(({ kind }) => kind === 'prose')?.text.slice(0, 200) ?? '';
  // An entry has the same labels, and no heading or table. A page that documents the format has no digest or date beside them.
  const isMarkdown = document.blocks.some(({ kind, headings }) => kind === 'table' || headings.length > 0);
  const isHeader = facts.has('verdict') && facts.size > 2 && /[\da-f]{64}|\d{4}-\d\d-\d\d/i.test(head);
  return TITLE.test(title) || (isMarkdown && isHeader && !/\.(?:ya?ml|json)$/i.test(file.path));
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
  const document = readDocument(file);
  const header = readHeader(document);
  const claims = <T>(
    fact: Fact,
    read: (text: string) => T | undefined,
    form: 'shown' | 'visible' = 'shown',
  ): Claim<T>[] =>
    header
      .filter((row) => row.fact === fact)
      .flatMap(({ cell }) => {
        const value = read(cell[form].slice(0, 1200));
        return value === undefined ? [] : [{ value, place: file.place(cell.start) }];
      });
  // A link's address is not shown, but may give a path: that only says where to look for a file.
  const pathOf = (fact: Fact) => claims(fact, pathIn)[0] ?? claims(fact, pathIn, 'visible')[0];
  const { labelled, inProse } = readInterventions(document, header);
  return {
    ...document,
    header,
    entryPath: pathOf('entry'),
    rubricPath: pathOf('rubric'),
    rubricPins: claims('rubric', (text) => /(?<![\da-f])[\da-f]{64}(?![\da-f])/i.exec(text)?.[0].toLowerCase()),
    shortPins: claims('rubric', shortPinIn),
    humanInterventions: labelled[0],
    interventionCounts: [...labelled, ...inProse],
  };
}
