// A value from the evidence, as a diff gives it.
import { equalJson, JsonNumber } from '../schema/exact-json.ts';
import { expand, isList, isMap, type Value } from './lazy-json.ts';
import type { Plain } from './model.ts';

type Scrub = (text: string) => string;

/** A number that a double cannot hold is given as its text. `exact` is then the whole value, as JSON text. */
export function plainOf(value: Value, scrub: Scrub): { plain: Plain; exact?: string } {
  let rounds = false;
  const walk = (part: Value): Plain => {
    const open = expand(part);
    if (isList(open)) return open.map(walk);
    if (isMap(open)) return Object.fromEntries(Array.from(open, ([key, item]) => [scrub(key), walk(item)]));
    if (!(open instanceof JsonNumber)) return open;
    const number = Number(open.text);
    if (Number.isFinite(number) && equalJson(open, new JsonNumber(String(number)))) return number;
    rounds = true;
    return open.text;
  };
  const plain = walk(value);
  return rounds ? { plain, exact: exactText(value, scrub) } : { plain };
}

/** Each string is scrubbed before it is escaped, which would disguise a secret. */
function exactText(value: Value, scrub: Scrub): string {
  const open = expand(value);
  if (open instanceof JsonNumber) return open.text;
  if (isList(open)) return `[${open.map((item) => exactText(item, scrub)).join()}]`;
  if (!isMap(open)) return JSON.stringify(typeof open === 'string' ? scrub(open) : open);
  return `{${Array.from(open, ([key, item]) => `${exactText(key, scrub)}:${exactText(item, scrub)}`).join()}}`;
}
