// What the operator masked in the transcript must not be published from the raw files.
import { platform } from '#platform';
import { toUtf8 } from '../../schema/bytes.ts';
import { isPinned, type SealedFile } from '../../schema/manifest.ts';
import { displayed } from '../../secrets/decode/display.ts';
import { plainLayer } from '../../secrets/decode/layer.ts';
import type { HiddenValue } from '../../secrets/masking/hidden.ts';
import { unmasked } from '../../secrets/masking/in-place.ts';
import { isWorthSeeking } from '../../secrets/needles.ts';
import type { Span } from '../../secrets/spans.ts';
import { append } from '../groups.ts';
import { loadRun } from '../load.ts';
import type { Run } from '../run.ts';
import type { RunSource } from '../source.ts';
import { scopeOf } from './scope.ts';
import { OPERATOR_MASK, type ShownValue, shownValuesIn } from './shown.ts';
import { type StoredValue, searchForKeys } from './stored.ts';

/** A stored value that a shown one may stand for. */
interface Candidate {
  readonly value: StoredValue;
  /** What the transcript does not show of it. */
  readonly part: Span;
  /** It starts as the transcript says. */
  readonly fits: boolean;
  /** The rules have masked that part already, or the target did. */
  readonly isMasked: boolean;
}

/** A text as the scanner reads it: one character for each byte, and plain punctuation. */
const asDecoded = (text: string): string => displayed(plainLayer(platform.latin1(toUtf8(text)))).text;

function candidateOf(shown: ShownValue, value: StoredValue, { masks = [] }: SealedFile): Candidate {
  const prefix = asDecoded(shown.prefix);
  const suffix = asDecoded(shown.suffix);
  const { text } = value;
  let shared = 0;
  while (shared < prefix.length && prefix[shared] === text[shared]) shared++;
  // If the transcript shows another start, the first character that differs stays, so that an audit can say so.
  const start = shared < prefix.length && /\w/.test(text.charAt(shared)) ? shared + 1 : shared;
  const part = { start, end: text.slice(start).endsWith(suffix) ? text.length - suffix.length : text.length };
  const origin = part.start < part.end ? value.locate(part) : undefined;
  const isMasked =
    !origin ||
    /^\W*$/.test(text.slice(part.start, part.end).replace(OPERATOR_MASK, '')) ||
    masks.some(({ offset, length, member }) => !member && offset <= origin.start && origin.end <= offset + length);
  return { value, part, fits: isMasked || shared === prefix.length, isMasked };
}

const isRandom = ({ value, part }: Candidate): boolean =>
  isWorthSeeking(value.text.slice(part.start, part.end), { tier: 'likely' });

const countValues = (candidates: readonly Candidate[]): number =>
  new Set(candidates.map(({ value }) => value.text)).size;

/** Whether the transcript itself has the value: anywhere if it is random, and else under the same key. */
function isShown(transcript: string, candidate: Candidate): boolean {
  const { key, text } = candidate.value;
  if (isRandom(candidate)) return transcript.includes(text);
  const literal = (words: string) => words.replace(/[^\w\s]/g, '\\$&');
  return new RegExp(`${literal(key)}\\W{1,8}${literal(text.slice(0, 200))}(?!\\w)`, 'i').test(transcript);
}

/** More values with one key and one start are a kind of id, and not the one that was hidden. */
const MOST_ALIKE = 3;

/** The candidates that the operator must have meant. */
function choose(run: Run, transcript: string, shown: ShownValue, all: readonly Candidate[]): Candidate[] {
  const scope = scopeOf(run, shown.at);
  if (!scope) return [];
  const inScope = all.filter(({ value }) =>
    scope.some(
      ({ file, offset, length }) => file === value.path && offset <= value.offset && value.offset < offset + length,
    ),
  );
  if (inScope.length > 0) {
    const meant = inScope.some(({ fits }) => fits) ? inScope.filter(({ fits }) => fits) : inScope;
    // Of a list's items, the transcript may hide one and show the others.
    return countValues(meant) === 1 ? meant : meant.filter((candidate) => !isShown(transcript, candidate));
  }
  // With no step to go by, only a random value is taken, and only if its start or its key singles it out.
  const meant = all.filter((candidate) => candidate.fits && (candidate.isMasked || isRandom(candidate)));
  const isClear = countValues(meant) <= (shown.prefix.length >= 3 ? MOST_ALIKE : 1);
  return isClear ? meant.filter((candidate) => !isShown(transcript, candidate)) : [];
}

function hiddenOf({ value, part }: Candidate, { masks = [] }: SealedFile): HiddenValue[] {
  const origin = value.locate(part);
  if (!origin) return [];
  // Offsets in a file that was packed again say nothing of its original.
  const form = masks.some(({ member }) => member) ? 'packed' : origin.form;
  const start = unmasked(masks, origin.start, 'start');
  const end = unmasked(masks, origin.end, 'end');
  return [{ start, end, form, key: value.key, value: value.text, hidden: value.text.slice(part.start, part.end) }];
}

/**
 * The values that `transcript` hides and that a sealed run still shows, by stored path, with their places in the original
 * files. The run is read only if it shows a value under one of those keys, since the rules find most of them.
 */
export async function findOperatorMasks(
  source: RunSource,
  files: readonly SealedFile[],
  transcript: string,
): Promise<Map<string, HiddenValue[]>> {
  const found = new Map<string, HiddenValue[]>();
  const shownValues = shownValuesIn(transcript);
  if (shownValues.length === 0) return found;
  const search = searchForKeys(shownValues.map(({ key }) => key));
  const byKey = new Map<string, [StoredValue, SealedFile][]>();
  for (const file of files.filter(({ role }) => !isPinned(role))) {
    const content = { size: file.size, chunks: () => source.readUnverified(file) ?? [] };
    for (const value of await search(file.path, content)) append(byKey, value.key, [value, file]);
  }
  let run: Run | undefined;
  const chosen = new Set<StoredValue>();
  for (const shown of shownValues) {
    const stored = new Map(byKey.get(shown.key));
    const candidates = [...stored].map(([value, file]) => candidateOf(shown, value, file));
    if (candidates.every(({ isMasked }) => isMasked)) continue;
    run ??= await loadRun(source);
    for (const candidate of choose(run, asDecoded(transcript), shown, candidates)) {
      const file = stored.get(candidate.value);
      if (!file || candidate.isMasked || chosen.has(candidate.value)) continue;
      chosen.add(candidate.value);
      for (const hidden of hiddenOf(candidate, file)) append(found, file.path, hidden);
    }
  }
  return found;
}
