/** A number as it was written, so that integers past 2^53 stay exact. */
export class JsonNumber {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Json = null | boolean | string | JsonNumber | readonly Json[] | ReadonlyMap<string, Json>;

export const isJsonArray = (value: Json | undefined): value is readonly Json[] => Array.isArray(value);

export const isJsonObject = (value: Json | undefined): value is ReadonlyMap<string, Json> => value instanceof Map;

/** One spelling for each value: 100, 100.0 and 1e2 all come to "1e2". No digit passes through a float. */
function canonical({ text }: JsonNumber): string {
  const [mantissa = '', exponent = '0'] = text.toLowerCase().split('e');
  const [whole = '', fraction = ''] = mantissa.replace('-', '').split('.');
  const digits = (whole + fraction).replace(/^0+/, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  if (end === 0) return '0';
  const power = Number(exponent) - fraction.length + digits.length - end;
  return Math.abs(power) < 2 ** 52 ? `${text.startsWith('-') ? '-' : ''}${digits.slice(0, end)}e${power}` : text;
}

/** Equality by value: the order of members and the spelling of numbers do not count. */
export function equalJson(a: Json | undefined, b: Json | undefined): boolean {
  if (a instanceof JsonNumber && b instanceof JsonNumber) return a.text === b.text || canonical(a) === canonical(b);
  if (isJsonArray(a) && isJsonArray(b)) return a.length === b.length && a.every((item, at) => equalJson(item, b[at]));
  if (isJsonObject(a) && isJsonObject(b)) {
    return a.size === b.size && [...a].every(([key, member]) => equalJson(member, b.get(key)));
  }
  return a === b;
}

/** On one line, with members in their order and numbers as they were written. */
export function stringifyJson(value: Json): string {
  if (value instanceof JsonNumber) return value.text;
  if (isJsonArray(value)) return `[${value.map(stringifyJson).join(',')}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  return `{${[...value].map(([key, member]) => `${JSON.stringify(key)}:${stringifyJson(member)}`).join(',')}}`;
}
