import { isRecord } from '../../schema/plain-data.ts';
import { type Validator, type Violation, violationsOf } from '../../schema/validation.ts';
import { excerpt } from '../../schema/words.ts';
import { type Document, type DocumentFault, valueAt } from './document.ts';

export type KeyFault = DocumentFault & Violation;

interface Conformed {
  /** What breaks the schema however it is read. */
  readonly faults: readonly KeyFault[];
  /** Numbers that were written as text, and read as numbers. */
  readonly quoted: readonly KeyFault[];
}

export function shown(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'a mapping';
  return typeof value === 'string' ? `"${excerpt(value, 40)}"` : String(value);
}

/**
 * Validates `document.value`, first rewriting in place what can mean only one thing: a key with no value is absent,
 * a digest or name that YAML took for a number is text, and a whole number in quotes is a number.
 */
export function conform(document: Document, validate: Validator<unknown>): Conformed {
  const root = document.value;
  const quoted: KeyFault[] = [];
  if (validate(root)) return { faults: [], quoted };
  const fault = (violation: Violation, message: string): KeyFault => ({
    ...violation,
    kind: 'type',
    message,
    get place() {
      return document.place(violation.keys);
    },
  });

  for (const violation of violationsOf(validate)) {
    const { keys, wanted } = violation;
    const [parent, key = '', value] = [valueAt(root, keys.slice(0, -1)), keys.at(-1), valueAt(root, keys)];
    if (keys.length === 0 || typeof parent !== 'object' || parent === null) continue;
    if (value === null && isRecord(parent)) {
      Reflect.deleteProperty(parent, key);
    } else if (wanted.join() === 'string' && typeof value === 'number') {
      Reflect.set(parent, key, document.written(keys) ?? String(value));
    } else if (wanted.includes('integer') && typeof value === 'string' && /^[+-]?\d{1,15}$/.test(value)) {
      Reflect.set(parent, key, Number(value));
      quoted.push(fault(violation, `\`${keys.join('.')}\` is in quotes, and was read as the number ${Number(value)}`));
    }
  }

  const faults = (validate(root) ? [] : violationsOf(validate)).map((violation) => {
    const { keys, message } = violation;
    return fault(violation, / must be /.test(message) ? `${message}, and is ${shown(valueAt(root, keys))}` : message);
  });
  return { faults, quoted };
}
