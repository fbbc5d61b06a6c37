import { platform } from '#platform';
import { toUtf8 } from '../../schema/bytes.ts';

export const digestOfValues = (values: readonly unknown[]): string =>
  platform.sha256Hex(toUtf8(JSON.stringify(values)));

/** Tells a row that is as it was written from a damaged one. */
export const checksumOf = (values: readonly unknown[]): string => digestOfValues(values).slice(0, 16);
