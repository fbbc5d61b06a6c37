/** The list of numbers that a loop gives. */
import { type Int, setWord } from './machine.ts';

let next: Int = 0;
let limit: Int = 0;

export function listInto(start: Int, end: Int): void {
  next = start;
  limit = end;
}

/** Where the list ends, or would if it had room. */
export function listEnd(): Int {
  return next;
}

export function list(value: Int): void {
  if (next < limit) setWord(next, value);
  next += 4;
}
