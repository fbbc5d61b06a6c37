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
/** Escapes are gone, so a string ends where JSON could first go on. One of several lines has line breaks for quotes. */
const PIECE = new RegExp(
  `"(${CARRIER})": ?["\\n]([\\s\\S]{0,2000}?)["\\n](?=\\s{0,40}\\}|,\\s{0,40}"\\w{1,40}": ?)`,
  'dg',
);
/** An event with its names, ids and counts. Pieces that lie further apart belong to two streams. */
const LONGEST_EVENT = 1200;

/** The pieces that events carry under one name, joined. */
export function joinedStreams(layer: Layer): Layer[] {
  if (signsIn(layer.text).length < 2) return [];
  const parts: Part[] = [];
  let previous = { name: '', end: 0 };
  for (const { 1: name = '', index, indices } of matchesOf(PIECE, layer.text)) {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    if (start === end) continue;
    parts.push({ start, end, continues: name === previous.name && index - previous.end < LONGEST_EVENT });
    previous = { name, end };
  }
  const joined = gathered(
    layer,
    parts.filter(({ continues }, at) => continues || parts[at + 1]?.continues),
  );
  return joined ? [joined] : [];
}
