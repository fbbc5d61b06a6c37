import { Composer, type CST, type Document, isAlias, isMap, isNode, isScalar, isSeq, Lexer, Parser, visit } from 'yaml';
import { messageOf } from '../../schema/errors.ts';
import { LIMITS } from '../../schema/limits.ts';
import { excerpt } from '../../schema/words.ts';

export type Keys = readonly (string | number)[];

export interface YamlFault {
  readonly kind: 'syntax' | 'duplicate-key' | 'limit';
  readonly message: string;
  readonly index: number;
}

export interface Yaml {
  /** Absent if the text does not parse. An empty text is `null`. */
  readonly value: unknown;
  readonly faults: readonly YamlFault[];
  /** Where the value at `keys`, or else its nearest parent, stands; and how a scalar there was written. */
  find(keys: Keys): { readonly index: number; readonly written?: string | undefined };
}

export const TOO_DEEP = `it nests deeper than ${LIMITS.nesting} levels`;

// YAML 1.2's core schema, whatever the file asks for: dates and `no` stay text. The library's own search for
// repeated keys is quadratic.
const OPTIONS = {
  schema: 'core',
  merge: true,
  resolveKnownTags: false,
  uniqueKeys: false,
  logLevel: 'silent',
} as const;

const refuse = (...faults: YamlFault[]): Yaml => ({ value: undefined, faults, find: () => ({ index: 0 }) });
const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
const nameOf = (key: unknown): string => String(isScalar(key) ? (key.value ?? '') : key);

/** Stops at a limit, before the composer can recurse or expand its way past it. */
function tokenise(text: string): CST.Token[] | YamlFault {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let [lexemes, aliases] = [0, 0];
  let inScalar = false;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    const index = parser.offset;
    if (++lexemes > LIMITS.documentTokens)
      return { kind: 'limit', message: `it has more than ${LIMITS.documentTokens} YAML tokens`, index };
    if (!inScalar && lexeme.startsWith('*') && ++aliases > LIMITS.documentAliases)
      return { kind: 'limit', message: `it uses more than ${LIMITS.documentAliases} aliases`, index };
    if (parser.stack.length > LIMITS.nesting + 2) return { kind: 'limit', message: TOO_DEEP, index };
    if (tokens.at(-1)?.type === 'error') break;
    inScalar = lexeme === '\x1f';
  }
  return [...tokens, ...parser.end()];
}

function repeatedKeys(document: Document): YamlFault[] {
  const faults: YamlFault[] = [];
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const { key } of items) {
        const name = nameOf(isAlias(key) ? key.resolve(document) : key);
        const message = `it gives the key \`${excerpt(name)}\` twice`;
        if (seen.has(name)) faults.push({ kind: 'duplicate-key', message, index: startOf(key) });
        seen.add(name);
      }
    },
  });
  return faults;
}

function finder(document: Document): Yaml['find'] {
  const indexes = new Map<unknown, Map<string, { key: unknown; value: unknown }>>();
  const childOf = (parent: unknown, key: string) => {
    if (isSeq(parent)) return { key: parent.items[Number(key)], value: parent.items[Number(key)] };
    if (!isMap(parent)) return undefined;
    if (!indexes.has(parent)) indexes.set(parent, new Map(parent.items.map((pair) => [nameOf(pair.key), pair])));
    return indexes.get(parent)?.get(key);
  };
  return (keys) => {
    let node: unknown = document.contents;
    let index = startOf(node);
    for (const key of keys) {
      const child = childOf(node, String(key));
      if (!child?.key) return { index };
      index = startOf(child.key);
      node = isAlias(child.value) ? child.value.resolve(document) : child.value;
    }
    return { index, written: isScalar(node) ? node.source : undefined };
  };
}

/** Mistakes of copying and pasting, which the parser reports as something else. */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/^(?:```|~~~)/, 'it is wrapped in a Markdown fence'],
  [/^[ \t]*\/[/*]/, 'it has a comment after // or /*, and YAML knows only #'],
  [/[:-]\u00a0|^ *\u00a0/, 'it has a no-break space where an ordinary one belongs'],
];

function syntaxFault(text: string, message: string, index: number): YamlFault {
  const lineStart = text.lastIndexOf('\n', index) + 1;
  const [line = ''] = text.slice(lineStart, lineStart + 400).split('\n');
  const slip = SLIPS.find(([pattern]) => pattern.test(line));
  return { kind: 'syntax', message: slip?.[1] ?? excerpt(message, 160), index };
}

function parseAnew(text: string): Yaml {
  const tokens = tokenise(text);
  if (!Array.isArray(tokens)) return refuse(tokens);
  const documents: Document.Parsed[] = [];
  for (const document of new Composer(OPTIONS).compose(tokens, true, text.length)) {
    const [error] = document.errors;
    if (error) return refuse(syntaxFault(text, error.message, error.pos[0]));
    const isEmpty = !document.contents || (isScalar(document.contents) && document.contents.value === null);
    if (!isEmpty && documents.push(document) > 1)
      return refuse({ kind: 'syntax', message: 'it holds a second YAML document', index: document.range[0] });
  }
  const [document] = documents;
  if (!document) return { ...refuse(), value: null };
  try {
    const value: unknown = document.toJS({ maxAliasCount: LIMITS.documentAliases });
    const faults = repeatedKeys(document);
    return faults.length > 0 ? { ...refuse(), faults } : { value, faults, find: finder(document) };
  } catch (error) {
    const message = excerpt(messageOf(error), 160);
    if (!message.startsWith('Excessive alias')) return refuse({ kind: 'syntax', message, index: 0 });
    return refuse({ kind: 'limit', message: 'its aliases expand too far', index: 0 });
  }
}

/** An entry is read to learn its role, and then again for what it says. */
let latest: { readonly text: string; readonly yaml: Yaml } | undefined;
/** A longer text's tree is too large to keep. */
const LONGEST_KEPT = 2 ** 16;

/** One YAML document, which may be JSON. Never throws. The caller gets its own copy of the value, and may change it. */
export function parseYaml(text: string): Yaml {
  if (text.length > LONGEST_KEPT) return parseAnew(text);
  if (latest?.text !== text) latest = { text, yaml: parseAnew(text) };
  return { ...latest.yaml, value: structuredClone(latest.yaml.value) };
}
