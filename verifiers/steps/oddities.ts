// These only ever warn: Markdown tools mangle headers, compression changes sizes, and plain words may be a summary.
import type { Quote } from '../../evidence/steps/accounts.ts';
import { showsPartOf, textsAgree } from '../../evidence/steps/match.ts';
import type { Body, Step } from '../../evidence/steps/steps.ts';
import { CORRECT_THE_QUOTE, type Context } from './context.ts';

const MOST_HEADERS = 200;

/** A remark may follow a quoted value, and flattening may cut one short. */
function valuesAgree(quoted: string, stored: string): boolean {
  const [shown = '', kept = ''] = [quoted, stored].map((value) => value.slice(0, 8192).toLowerCase());
  return (
    textsAgree(shown, kept) ||
    shown.startsWith(`${kept} `) ||
    kept.startsWith(`${shown} `) ||
    kept.startsWith(`${shown};`)
  );
}

export function checkHeaders(step: Step, quote: Quote, { findings, show }: Context): void {
  const stored = step.fragments.flatMap(({ headers }) => headers).slice(0, MOST_HEADERS * 5);
  const file = stored[0]?.place.file;
  if (file === undefined) return;
  for (const { name, value, place } of quote.headers.slice(0, MOST_HEADERS)) {
    const values = stored.filter((header) => header.name === name).map((header) => header.value);
    if ([...values, values.join(', ')].some((one) => values.length > 0 && valuesAgree(value, one))) continue;
    findings.warn(
      'header',
      `the quoted ${name} header of ${step.label} ${values.length > 0 ? 'differs from' : 'is not in'} ${file}`,
      {
        at: place,
        claimed: show(value),
        computed: values.length > 0 ? show(values.join(', ')) : 'absent',
        hint: CORRECT_THE_QUOTE,
      },
    );
  }
}

/** The length of a body as it was received. Nothing if its file shows signs of having been saved again, or is compressed. */
function receivedSize({ whole, text }: Body): number | undefined {
  const bytes = whole?.bytes;
  if (!whole || (bytes && (bytes[0] === 0xef || bytes.includes(13) || (text && bytes.includes(0))))) return undefined;
  return whole.original?.size ?? whole.size;
}

export function checkSize(step: Step, { size, place, command }: Quote, { findings }: Context): void {
  if (size === undefined) return;
  const recorded = step.fragments.flatMap((fragment) => fragment.size ?? []);
  const compressed =
    command?.includes('--compressed') || step.response?.headers.some(({ name }) => name === 'content-encoding');
  const lengths = compressed ? [] : step.bodies.flatMap((body) => receivedSize(body) ?? []);
  // An editor adds or drops a final line end.
  const slack = recorded.length === 0 && step.bodies.some(({ text }) => text?.endsWith('\n')) ? 1 : 0;
  const sizes = recorded.length > 0 ? recorded : lengths;
  if (sizes.length === 0 || sizes.some((one) => one === size || one - slack === size)) return;
  findings.warn('size', `${step.label} is quoted with size=${size}, but its stored files give ${sizes.at(-1)} bytes`, {
    at: place,
    claimed: size,
    computed: sizes.at(-1),
    hint: 'curl counts a compressed body before unpacking it. Otherwise the file was reformatted, or is of another request.',
  });
}

const MOST_CHARACTERS = 65_536;

/** Output that is not JSON is compared word by word, less the author's remarks in brackets. */
export function checkWords(step: Step, { words, place }: Quote, { findings, show }: Context): void {
  const body = step.response?.body;
  if (words === undefined || body?.text === undefined || body.json !== undefined) return;
  const shown = words.slice(0, MOST_CHARACTERS).replace(/\([^()]*\)|\s+/g, '…');
  if (showsPartOf(shown.replace(/…+/g, '…'), body.text)) return;
  findings.warn('text', `the output quoted for ${step.label} has words that ${body.place.file} does not`, {
    at: place,
    claimed: show(words),
    computed: show(body.text),
    hint: `${CORRECT_THE_QUOTE} Put remarks in brackets.`,
  });
}
