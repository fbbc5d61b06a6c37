/** A model's answer, or a program's output, may arrive a few characters to an event. Joined, it is one text again. */
import { cued } from '../cues.ts';
import { matchesOf } from '../patterns.ts';
import { gathered, type Layer, type Part } from './layer.ts';

const signsIn = cued(
  ['delta"', 'chunk"', 'data: {', 'done"', 'stream"'],
  /delta"|chunk"|data: \{|done": ?false|stream": ?"std/iy,
);
const CARRIER =
  'text|content|delta|partial_json|arguments|thinking|reasoning(?:_content)?|response|completion|token|chunk|data|output|log';
/**
 * Escapes are undone by now, so a string ends at the first quote after which JSON could go on. strings.ts has put line
 * breaks in the place of the quotes of a string of several lines.
 */
const PIECE = new RegExp(
  `"(${CARRIER})": ?["\\n]([\\s\\S]{0,2000}?)["\\n](?=\\s{0,40}\\}|,\\s{0,40}"\\w{1,40}": ?)`,
  'dg',
);
/** An event with its names, ids and counts. Pieces that lie further apart belong to two streams. */
const LONGEST_EVENT = 1200;

/** The pieces that events carry under one name, joined. */
export function joinedStreams(layer: Layer): Layer | undefined {
  if (signsIn(layer.text).length < 2) return undefined;
  const parts: Part[] = [];
  let previous = { name: '', end: 0 };
  for (const { 1: name = '', index, indices } of matchesOf(PIECE, layer.text)) {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    if (start === end) continue;
    parts.push({ start, end, continues: name === previous.name && index - previous.end < LONGEST_EVENT });
    previous = { name, end };
  }
  const joined = parts.filter(({ continues }, at) => continues || parts[at + 1]?.continues);
  return gathered(layer, joined);
}
