// JSON Pointer, RFC 6901.
import { isJsonArray, isJsonObject, type Json } from './value.ts';

export const formatPointer = (keys: readonly (string | number)[]): string =>
  keys.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');

/** The keys that a pointer names, or nothing if it is no pointer. */
export function parsePointer(pointer: string): string[] | undefined {
  if (/^[^/]|~(?![01])/.test(pointer)) return undefined;
  const [, ...keys] = pointer.split('/');
  return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** The value at a pointer, or nothing if it is absent. */
export function atPointer(root: Json | undefined, pointer: string): Json | undefined {
  return parsePointer(pointer)?.reduce<Json | undefined>((value, key) => {
    if (isJsonArray(value)) return /^(?:0|[1-9]\d*)$/.test(key) ? value[Number(key)] : undefined;
    return isJsonObject(value) ? value.get(key) : undefined;
  }, root);
}
