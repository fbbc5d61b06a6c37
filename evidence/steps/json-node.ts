import { type PlacedText, type Span, spanOf } from '../../schema/body.ts';
import { type Json, JsonNumber, membersAt, parseJson } from '../../schema/exact-json.ts';
import { decodeStrings, type Range } from './derived-text.ts';

/** A JSON value that knows where it is written. Only what is asked for is parsed. */
export class JsonNode {
  readonly #source: PlacedText;
  readonly #range: Range;
  #members: ReadonlyMap<string | number, JsonNode> | undefined;

  constructor(source: PlacedText, start = 0, end = source.text.length) {
    this.#source = source;
    this.#range = [start, end];
  }

  get #children(): ReadonlyMap<string | number, JsonNode> {
    const [offset] = this.#range;
    this.#members ??= new Map(
      membersAt(this.written).map(([key, start, end]) => [
        key,
        new JsonNode(this.#source, offset + start, offset + end),
      ]),
    );
    return this.#members;
  }

  /** The member that these keys lead to. */
  get(...keys: readonly string[]): JsonNode | undefined {
    return keys.reduce<JsonNode | undefined>((node, key) => (node ? node.#children.get(key) : undefined), this);
  }

  /** None unless it is a list. */
  get items(): JsonNode[] {
    return this.#children.has(0) ? [...this.#children.values()] : [];
  }

  get written(): string {
    return this.#source.text.slice(...this.#range);
  }

  get value(): Json | undefined {
    return parseJson(this.written)?.value;
  }

  get string(): string | undefined {
    const value = this.#source.text[this.#range[0]] === '"' ? this.value : undefined;
    return typeof value === 'string' ? value : undefined;
  }

  get number(): number | undefined {
    const { value } = this;
    return value instanceof JsonNumber ? Number(value.text) : undefined;
  }

  get span(): Span {
    return spanOf(this.#source, ...this.#range);
  }

  /** What it says, if it is a string. */
  get text(): PlacedText | undefined {
    return JsonNode.textOf([this]);
  }

  /** What those of the nodes that are strings say, a line end between each two. They must be of one text. */
  static textOf(nodes: readonly (JsonNode | undefined)[]): PlacedText | undefined {
    const strings = nodes.flatMap((node) => {
      const value = node?.string;
      return node && value !== undefined ? [{ source: node.#source, range: node.#range, value }] : [];
    });
    const [ranges, values] = [strings.map(({ range }) => range), strings.map(({ value }) => value)];
    return strings[0] && decodeStrings(strings[0].source, ranges, values);
  }
}
