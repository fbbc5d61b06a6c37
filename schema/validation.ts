import type { ErrorObject } from 'ajv';
import { parsePointer } from './exact-json/pointer.ts';

/** A validator that ajv compiled at build time. After a `false`, `errors` holds every fault. */
export interface Validator<T> {
  (value: unknown): value is T;
  readonly errors?: readonly ErrorObject[] | null;
}

/** One way in which a value breaks a schema. */
export interface Violation {
  /** The keys and indexes that lead to the value at fault. */
  readonly keys: readonly string[];
  /** A whole sentence but for its full stop, such as "`files.0.size` must be an integer". */
  readonly message: string;
  /** The JSON types that would have been right, if the fault is the value's type. */
  readonly wanted: readonly string[];
  /** The fault is that the schema has no such key. */
  readonly isUnknownKey: boolean;
}

const TYPE_WORDS: Record<string, string> = {
  integer: 'a whole number',
  number: 'a number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping of keys to values',
};

function complaint({ keyword, params, message }: ErrorObject): string {
  const values: Record<string, unknown> = params;
  switch (keyword) {
    case 'type':
      return `must be ${String(values.type)
        .split(',')
        .filter((type) => type !== 'null')
        .map((type) => TYPE_WORDS[type] ?? type)
        .join(' or ')}`;
    case 'required':
      return `lacks the key \`${String(values.missingProperty)}\``;
    case 'additionalProperties':
      return `has the unknown key \`${String(values.additionalProperty)}\``;
    case 'enum':
      return `must be one of ${String(values.allowedValues).replaceAll(',', ', ')}`;
    case 'pattern':
      if (String(values.pattern).includes('~[01]')) return 'must be a JSON Pointer, such as /data/0/id';
      return String(values.pattern).includes('{64}') ? 'must be 64 hexadecimal digits' : 'has the wrong form';
    default:
      return message ?? 'is invalid';
  }
}

/** The faults of the value that `validator` last refused. */
export function violationsOf(validator: Validator<unknown>): Violation[] {
  return (validator.errors ?? []).map((error) => {
    const keys = parsePointer(error.instancePath) ?? [];
    const surplus: unknown = error.params.additionalProperty;
    return {
      keys: typeof surplus === 'string' ? [...keys, surplus] : keys,
      message: `${keys.length > 0 ? `\`${keys.join('.')}\`` : 'the top level'} ${complaint(error)}`,
      wanted: error.keyword === 'type' ? String(error.params.type).split(',') : [],
      isUnknownKey: typeof surplus === 'string',
    };
  });
}
