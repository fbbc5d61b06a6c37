/** Tells programs, scripts and stylesheets from data. In them, a name such as `token` often holds no credential. */
import type { Span } from './decode/layer.ts';
import { before } from './patterns.ts';

/** A shell script is not here: it holds the commands that a probe ran, with the keys that they sent. */
const CODE_FILE =
  /\.(?:[cm]?[jt]sx?|map|s?css|less|py[ci]?|rb|php|p[lm]|lua|go|rs|java|class|jar|kt|swift|cs|[ch](?:pp)?|cc|wasm|node|so|dll|exe)$/i;
/** ELF, WebAssembly, Mach-O, Java's classes and Windows' programs. */
const PROGRAM = /^(?:\x7fELF|\0asm|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe|MZ\x90\0)/;

export const isCodeFile = (path: string, head: string): boolean => CODE_FILE.test(path) || PROGRAM.test(head);

const REACH = 300;
/** Marks of JavaScript and of CSS, which a page or a recording carries among its data. */
const SYNTAX =
  /\bfunction ?\w*\(|\) ?=>|\b(?:var|let|const) [\w$]+ ?=|\breturn[ (!]|\bthis\.|\btypeof |[!=]==|[=:,]![01]\b|\bvoid 0|\)[;{]|\}\)|[\w)](?:&&|\|\|)[\w(!]|[;{][a-z-]{3,30}:[\w#.-]{1,30}(?=[;}])/g;
const LEAST_MARKS = 4;

/** Whether the text around a span is a script or a stylesheet. */
export function standsInCode(text: string, { start, end }: Span): boolean {
  const around = `${before(text, start, REACH)} ${text.slice(end, end + REACH)}`;
  return (around.match(SYNTAX)?.length ?? 0) >= LEAST_MARKS;
}
