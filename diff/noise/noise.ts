// Decides whether two texts differ only in noise. Both are cut at timestamps, then UUIDs, dates, durations and tokens.
// What lies between must be equal, and each pair that is not must be excused by its shape and by the words before it.
import type { NoiseRule } from '../model.ts';
import { areSuffixes, oddness } from './generated.ts';
import { type Sense, senseOf } from './names.ts';
import {
  areEpochs,
  areSettings,
  type Clocks,
  DATE,
  DATED_FOLDERS,
  DURATION,
  keepsPace,
  notationOf,
  TIMESTAMP,
} from './times.ts';
import { MASK, maskHides, tokenNoise } from './tokens.ts';

interface Setting {
  /** The member or header that holds the text, and the member that holds that one. Either may be empty. */
  readonly name: string;
  readonly parent: string;
  readonly clocks: Clocks;
}

interface Spot {
  readonly sense: Sense;
  /** The end of the text that precedes the pair. */
  readonly before: string;
  readonly clocks: Clocks;
}

interface Shape {
  /** With exactly one group, around the whole match. */
  readonly pattern: RegExp;
  excuse(a: string, b: string, spot: Spot): NoiseRule | undefined;
}

const CONTEXT = 48;
const MASKS = /(?:…|\.{3})?[[<](?:redacted|masked|hidden)[^\]>\n]{0,40}[\]>]|[*•]{3,256}(?:…[*•]{1,256})?/gi;
const MEASURED = /\b(?:took|in|retry after|wait) $/i;
/** A span of time that a sentence sets, as in "at most 20 uploads in 60s". */
const PRESCRIBED = /\b(?:expires?|at most|up to|only|max\w*|limit\w*|allow\w*|requests|calls|attempts)\b[^.,;]*$/i;
const AWAITED = /\b(?:again|retry|resets?) (?:in|after) $/i;
const DATED =
  /\b(?:on|at|by|of|until|till|through|since|before|after|due|dated?|today|expire[sd]?|ends?|[a-z]+ed):? \(?$/i;
const VERSIONED = /\b(?:versions?|api|revision|release|sunset|deprecat\w+|removed|retired)\b[^.;]*$/i;

/** A folder of things that are made day by day. */
const FILED = /\b(?:report|export|upload|download|log|backup|archive|snapshot|run|job|invoice|tmp)s?\/$/i;

/** These meanings apply to every word of a value. Others do not: `error` or `reference` may hold a whole sentence. */
const GOVERNING: readonly Sense[] = ['verbatim', 'opaque', 'time', 'duration', 'address'];

const isFixed = (sense: Sense) => sense === 'verbatim' || sense === 'fact';

function timestampNoise(a: string, b: string, { sense }: Spot): NoiseRule | undefined {
  const fixed = sense === 'verbatim' || (sense === 'fact' && a.length <= 12) || areSettings(a, b);
  return !fixed && notationOf(a) === notationOf(b) ? 'time' : undefined;
}

function dateNoise(a: string, b: string, { sense, before, clocks }: Spot): NoiseRule | undefined {
  if (isFixed(sense)) return undefined;
  if (sense === 'time' || sense === 'duration') return 'time';
  // In a path, only the folder just before a date says what the date means.
  if (VERSIONED.test(/[^/]*\/$/.exec(before)?.[0] ?? before)) return undefined;
  return DATED.test(before) || FILED.test(before) || keepsPace(a, b, clocks) ? 'time' : undefined;
}

function durationNoise(a: string, b: string, { sense, before }: Spot): NoiseRule | undefined {
  if (sense === 'counter') return sense;
  if (isFixed(sense) || sense === 'lifetime' || areSettings(a, b)) return undefined;
  const fine = /\.|[mµnu]s$/.test(a) || /\.|[mµnu]s$/.test(b);
  const measured = AWAITED.test(before) || (MEASURED.test(before) && !PRESCRIBED.test(before));
  return sense === 'latency' || measured || (fine && (sense === 'duration' || before.endsWith('(')))
    ? 'latency'
    : undefined;
}

/** What follows a time in a generated name. A token can start right after a digit only where a time was cut off. */
function suffixNoise(a: string, b: string, { sense, before }: Spot): NoiseRule | undefined {
  const joined = /\dZ?$/.test(before) && /^[-_]/.test(a) && a[0] === b[0];
  return joined && sense !== 'verbatim' && areSuffixes(a.slice(1), b.slice(1)) ? 'id' : undefined;
}

const SHAPES: readonly Shape[] = [
  {
    pattern: TIMESTAMP,
    excuse: timestampNoise,
  },
  {
    pattern: /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})/i,
    excuse: (_a, _b, { sense }) => (sense === 'verbatim' ? undefined : 'id'),
  },
  { pattern: DATED_FOLDERS, excuse: (_a, _b, { sense }) => (isFixed(sense) ? undefined : 'time') },
  { pattern: DATE, excuse: dateNoise },
  { pattern: DURATION, excuse: durationNoise },
  {
    // Base64's padding comes and goes with the length of what it encodes, so it belongs to the token.
    pattern: /((?:[\w+/%\ue000-]|(?<=\d)\.(?=\d)){1,4096}(?:={1,2}(?![\w"'%/\ue000-])|={1,2}(?="(?!\w)))?)/,
    excuse: (a, b, spot) =>
      tokenNoise(a.replace(/=+$/, ''), b.replace(/=+$/, ''), spot.sense) ?? suffixNoise(a, b, spot),
  },
];

/** The name that a text gives to what comes next, as in `limit=`, `"id": "`, `<Id>` and `order #`. */
const LOCAL_NAME = /([A-Za-z][\w-]*)(["']? ?[=:] {0,8}["']?|(?<=<[\w:-]{1,40})>| #?| ["'`])$/;

function senseAt(before: string, { name }: Setting, outer: Sense): Sense {
  const [, word, link = ''] = LOCAL_NAME.exec(before) ?? [];
  if (!word || outer === 'verbatim') return outer;
  const sense = senseOf(word, name);
  if (/[=:>]/.test(link)) return sense === 'plain' ? outer : sense;
  // In a sentence, only a noun says what the next word means: "at" and "time" do not, and "the next 30 days" has no id.
  if (isFixed(sense) || sense === 'counter' || /^(?:[a-z]+[_-])*p?id$/i.test(word)) return sense;
  return sense === 'id' || sense === 'thing' || link === ' #' ? 'thing' : outer;
}

function shapeNoise(a: string, b: string, level: number, spot: Spot, setting: Setting): NoiseRule | undefined {
  const shape = SHAPES[level];
  if (!shape) return undefined;
  const [partsA, partsB] = shape.pattern.test(a) ? [a.split(shape.pattern), b.split(shape.pattern)] : [];
  if (!partsA || partsA.length !== partsB?.length) return shapeNoise(a, b, level + 1, spot, setting);
  let { before } = spot;
  let rule: NoiseRule | undefined;
  for (const [index, partA] of partsA.entries()) {
    const partB = partsB[index] ?? '';
    if (partA !== partB) {
      const found =
        index % 2 === 0
          ? shapeNoise(partA, partB, level + 1, { ...spot, before }, setting)
          : shape.excuse(partA, partB, { ...spot, before, sense: senseAt(before, setting, spot.sense) });
      if (!found) return undefined;
      rule ??= found;
    }
    // Either side's text would do; the lesser is taken so that the order of the runs does not matter.
    const [passed = ''] = [partA, partB].sort();
    before = (before + passed.slice(-CONTEXT)).slice(-CONTEXT);
  }
  return rule;
}

const isWord = (text: string) => /^[A-Za-z_ -]+$/.test(text) && oddness(text) < 0.3;
const isState = (text: string) => text.length <= 24 && /^[a-z_]+$|^[A-Z_]+$/.test(text) && isWord(text);
const IP_ADDRESS = /^(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7})$/i;
/** The first figure of "25/15000": so many used of so many allowed. */
const USED = /(?<![\d/])\d{1,20}(?=\/\d+(?:$|[,; ]))/g;
const FIGURE = /(?:\d{1,20}(?:\.\d{1,20})? ?(?:[mµnu]?s|[hm])?){1,4}/g;

/** Whether two texts are one figure each, with or without a unit, or the same list of `name=figure`. */
function areReadings(a: string, b: string): boolean {
  const form = a.replace(FIGURE, '0');
  return (form === '0' || form.includes('=0')) && form === b.replace(FIGURE, '0');
}

/** The rules that take a value whole, on the strength of its name or of a mask. */
function wholeNoise(a: string, b: string, name: string, sense: Sense, spaced: boolean): NoiseRule | undefined {
  const covers = (masked: string, other: string) =>
    masked.endsWith(MASK) && !other.includes(MASK) && !spaced && maskHides(masked, other);
  if (covers(a, b) || covers(b, a)) return 'mask';
  if (sense === 'opaque' && !spaced && !(isWord(a) && isWord(b))) return 'id';
  if (sense === 'counter' && areReadings(a, b)) return areEpochs(a, b) ? 'time' : sense;
  if (sense === 'latency' && areReadings(a, b) && !areSettings(a, b)) return areEpochs(a, b) ? 'time' : sense;
  if (sense === 'address' && IP_ADDRESS.test(a) && IP_ADDRESS.test(b)) return 'transport';
  return /limit/i.test(name) && a.replace(USED, '') === b.replace(USED, '') ? 'counter' : undefined;
}

/** The rule by which two different texts say the same, if there is one. Numbers are judged by their text too. */
export function noiseBetween(textA: string, textB: string, setting: Setting): NoiseRule | undefined {
  if (textA === '' || textB === '') return undefined;
  const [a, b] = [textA.replace(MASKS, MASK), textB.replace(MASKS, MASK)];
  if (a === b) return 'mask';
  // A word such as "pending" is a state, and not the secret that the other run masks.
  if (a === MASK || b === MASK) return isState(a) || isState(b) ? undefined : 'mask';
  const named = senseOf(setting.name, setting.parent);
  const spaced = /\s/.test(a) || /\s/.test(b);
  const sense = spaced && !GOVERNING.includes(named) ? 'plain' : named;
  return (
    wholeNoise(a, b, setting.name, named, spaced) ??
    shapeNoise(a, b, 0, { sense, before: '', clocks: setting.clocks }, setting)
  );
}
