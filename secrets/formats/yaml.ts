import { isCollection, parseAllDocuments, type Scalar, visit } from 'yaml';
import { FLOW_MASK } from '../mask.ts';
import { base64Slot } from './base64.ts';
import { meaningOf, slotsWithin } from './json.ts';
import { type Outline, type Slot, stringValue, textSlot, type Wanted } from './outline.ts';

/** The parser reads about a megabyte a second, and keeps some fifty times that. */
const MOST_CHARACTERS = 8 * 2 ** 20;

/** Each with the line breaks that fold into a space. */
const SINGLE_QUOTED = /''|[ \t]{0,80}\r?\n\s*/g;
const DOUBLE_QUOTED = /\\(?:\r?\n\s*|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)|[ \t]{0,80}\r?\n\s*/g;

function meaningInYaml(written: string): string {
  if (written === "''") return "'";
  if (!written.includes('\n')) return meaningOf(written);
  return written.startsWith('\\') ? '' : ' ';
}

/** Nearly any text is valid YAML, so a file must say that it is, or open as a document of nested maps does. */
export const seemsYaml = (path: string, text: string): boolean =>
  /\.ya?ml$/i.test(path) || /^(?:%YAML|---\s|(?:#.*\r?\n)*[\w-]+:[ \t]*\r?\n[ -])/.test(text.slice(0, 4096));

function slotsOf(text: string, { type, tag, range }: Scalar, isKey: boolean, inFlow: boolean, wanted: Wanted): Slot[] {
  const [first = 0, last = 0] = range ?? [];
  const quoted = type === 'QUOTE_SINGLE' || type === 'QUOTE_DOUBLE';
  const start = quoted || type === 'PLAIN' ? first + Number(quoted) : text.indexOf('\n', first) + 1 || last;
  const span = { start, end: last - Number(quoted) };
  if (span.start >= span.end || !wanted(span.start, span.end)) return [];
  if (tag?.endsWith('binary')) return [base64Slot(text, span)];
  if (quoted) {
    const escapes = type === 'QUOTE_SINGLE' ? SINGLE_QUOTED : DOUBLE_QUOTED;
    const within = !isKey && slotsWithin(text, stringValue(text, span, escapes, meaningInYaml), wanted, 0);
    return within || [{ ...textSlot(text, span, escapes), isKey }];
  }
  const slot = { ...textSlot(text, span), isKey };
  return [inFlow ? { ...slot, hide: (part) => slot.hide(part, FLOW_MASK) } : slot];
}

export function yamlOutline(text: string, wanted: Wanted): Outline | undefined {
  if (text.length > MOST_CHARACTERS) return undefined;
  const outline: Outline = { slots: [], landmarks: [] };
  // As bytes, a byte order mark would be part of the first key.
  const documents = parseAllDocuments(text.replace(/^\xef\xbb\xbf/, '  \n'), { schema: 'failsafe', uniqueKeys: false });
  if (documents.some(({ errors }) => errors.length > 0)) return undefined;
  for (const document of documents) {
    visit(document, {
      Scalar(key, scalar, ancestors) {
        const [start = 0, end = 0] = scalar.range ?? [];
        if (key === 'key') outline.landmarks.push(start, end);
        const inFlow = ancestors.some((node) => isCollection(node) && node.flow);
        for (const slot of slotsOf(text, scalar, key === 'key', inFlow, wanted)) outline.slots.push(slot);
      },
    });
  }
  return outline.landmarks.length > 0 || outline.slots.length > 0 ? outline : undefined;
}
