/** Tells programs, scripts and stylesheets from data. In them, a name such as `token` often holds no credential. */

import { type Hit, isByName } from './hit.ts';
import { before } from './patterns.ts';
import { bitsOf } from './randomness.ts';
import type { Span } from './spans.ts';

export type Code = 'program' | 'source';

/** A shell script is not here: it holds the commands that a probe ran, with the keys that they sent. */
const SOURCE = /\.(?:[cm]?[jt]sx?|map|s?css|less|pyi?|rb|php|p[lm]|lua|go|rs|java|kt|swift|cs|[ch](?:pp)?|cc)$/i;
/** ELF, WebAssembly, Mach-O, Java's classes, Windows' programs, and libraries of them. */
const PROGRAM = /^(?:\x7fELF|\0asm|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe|MZ\x90\0|!<arch>\n\/)/;

/** What sort of code a file is, by its name and its first bytes. */
export const codeOfFile = (path: string, head: string): Code | undefined =>
  PROGRAM.test(head) ? 'program' : SOURCE.test(path) ? 'source' : undefined;

const REACH = 300;
/** Marks of JavaScript and of CSS, which a page or a recording carries among its data. */
const SYNTAX =
  /\bfunction ?\w*\(|\) ?=>|\b(?:var|let|const) [\w$]+ ?=|\breturn[ (!]|\bthis\.|\btypeof |[!=]==|[=:,]![01]\b|\bvoid 0|\)[;{]|\}\)|[\w)](?:&&|\|\|)[\w(!]|[;{][a-z-]{3,30}:[\w#.-]{1,30}(?=[;}])/g;
const LEAST_MARKS = 4;

function standsInSource(text: string, { start, end }: Span): boolean {
  const around = `${before(text, start, REACH)} ${text.slice(end, end + REACH)}`;
  return (around.match(SYNTAX)?.length ?? 0) >= LEAST_MARKS;
}

/** The kind of code around a hit that was found only by its name. `file` is set if the whole file is code. */
export function codeAround(text: string, hit: Hit, file: Code | undefined): Code | undefined {
  if (hit.tier === 'certain' || hit.rule === 'known-value') return undefined;
  // A program's strings lie end to end, so even a link runs on into whatever follows it.
  if (file === 'program') return file;
  return isByName(hit.rule) && (file || standsInSource(text, hit)) ? 'source' : undefined;
}

/** Whether a value in code is data, and no identifier or expression. */
export function isLiteral(text: string, { start, end }: Span, code: Code): boolean {
  const lead = before(text, start, 8);
  const value = text.slice(start, end);
  const random = /^[\w+/=.~-]+$/.test(value) && bitsOf(value) >= 80 && (value.match(/\d+/g)?.length ?? 0) >= 2;
  if (code === 'program') return random && /(?:[=:] ?["']?|Bearer )$/.test(lead);
  return random || /(?:["'`]|[A-Z]=|Bearer )$/.test(lead);
}
