/** Runs the loops over a text: as WebAssembly, which is several times as fast, or else from the same source as it stands. */
import { platform } from '#platform';
import { WASM_BASE64 } from './generated/wasm.ts';
import * as source from './loops/all.ts';
import { CLASSES, GRAM_FILTER, GRAM_WEIGHTS, IN_RUN, LETTER, MARGIN, PAIRS, pairOf, TEXT } from './loops/layout.ts';
import { memory } from './loops/machine.ts';

type Loops = typeof source & { readonly memory: typeof memory };
const loops = (platform.instantiate(WASM_BASE64) as Loops | undefined) ?? { ...source, memory };

const PAGE_BYTES = 2 ** 16;

let bytes = new Uint8Array(loops.memory.buffer);
let view = new DataView(bytes.buffer);

function reserve(size: number): void {
  if (size <= bytes.length) return;
  loops.memory.grow(Math.ceil((size - bytes.length) / PAGE_BYTES));
  bytes = new Uint8Array(loops.memory.buffer);
  view = new DataView(bytes.buffer);
}
reserve(TEXT);

/** Gives the end of the list that a loop makes from `start` on. A list that finds no room is made again. */
function listAt(start: number, loop: () => void): number {
  for (;;) {
    const room = bytes.length;
    loops.listInto(start, room);
    loop();
    if (loops.listEnd() <= room) return loops.listEnd();
    reserve(loops.listEnd());
  }
}

/** The rules and the decoder ask about the same text, one after the other. */
let loaded: { readonly text: string; readonly runs: number; runsEnd?: number } | undefined;

function load(text: string): NonNullable<typeof loaded> {
  if (loaded?.text === text) return loaded;
  const runs = (TEXT + text.length + MARGIN + 3) & ~3;
  reserve(runs + text.length);
  platform.writeLatin1(text, bytes, TEXT);
  bytes.fill(0, TEXT + text.length, runs);
  loaded = { text, runs };
  return loaded;
}

/** What a loop lists for a text. Each says what its numbers mean. */
export function sift(text: string, loop: 'cues' | 'grams' | 'lines' | 'payloads' | 'phrases' | 'tokens'): number[] {
  const at = load(text);
  if (loop === 'payloads' || loop === 'tokens') at.runsEnd ??= listAt(at.runs, () => loops.runs(text.length));
  const { runs, runsEnd = runs } = at;
  const end = listAt(runsEnd, () => loops[loop](text.length, runs, runsEnd));
  return numbersAt(runsEnd, end);
}

function numbersAt(start: number, end: number): number[] {
  const numbers = new Array<number>((end - start) / 4);
  for (let at = 0; at < numbers.length; at++) numbers[at] = view.getInt32(start + 4 * at, true);
  return numbers;
}

const mark = (address: number, bits: number): void => view.setUint8(address, view.getUint8(address) | bits);
const EVERY_BYTE = platform.latin1(new Uint8Array(256).map((_, code) => code));

/** Puts the bytes that a global pattern matches in a class. */
export function defineClass(bit: number, pattern: RegExp): void {
  for (const character of EVERY_BYTE.match(pattern) ?? []) mark(CLASSES + character.charCodeAt(0), bit);
}

export function definePairs(bit: number, pairs: readonly string[]): void {
  for (const pair of pairs) mark(PAIRS + pairOf(pair.charCodeAt(0), pair.charCodeAt(1)), bit);
}

export function defineTable(table: number, entryFor: (index: number) => number): void {
  for (let index = 0; index < 256; index++) bytes[table + index] = entryFor(index);
}

export function defineWeights(weights: Int32Array): void {
  for (const [code, weight] of weights.entries()) view.setInt32(GRAM_WEIGHTS + 4 * code, weight, true);
}

/** Holds until the next call. */
export const defineGrams = (filter: Uint8Array): void => bytes.set(filter, GRAM_FILTER);

export function defineCue(cue: string, pattern: number): void {
  for (let at = 0; at < cue.length; at++) bytes[TEXT + at] = cue.charCodeAt(at);
  loaded = undefined;
  if (cue.length < 3 || !loops.learnCue(cue.length, pattern))
    throw new Error(`the cue "${cue}" is too short, or one too many`);
}

/** Takes words that are parted by spaces. */
export function defineWords(words: string): void {
  loops.learnWords(load(words).text.length);
}

// Every other class belongs to one rule, which defines it.
defineClass(IN_RUN, /[\w+/.-]/g);
defineClass(LETTER, /[A-Za-z]/g);
