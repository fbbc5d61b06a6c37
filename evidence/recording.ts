import { ProbesealError, unsupportedVersion } from '../schema/errors.ts';
import type { Recording } from '../schema/generated/recording.ts';
import { validate } from '../schema/generated/validate-recording.js';
import { parseJsonQuietly } from '../schema/plain-data.ts';
import { TextFile } from '../schema/text.ts';
import { violationsOf } from '../schema/validation.ts';
import { listOf } from '../schema/words.ts';

export type { Discarded, LifetimeEnd, RecordedLifetime, Recording } from '../schema/generated/recording.ts';

/** At the top of a folder that `record` wrote. */
export const RECORDING_FILE = 'recording.json';

export const RECORDING_FORMAT = { format: 'probeseal-recording', version: 1 } as const;

/** Nothing if the file is another program's. One that says it is ours must be valid, since it names secrets. */
export function readRecording(path: string, bytes: Uint8Array): Recording | undefined {
  const { text } = new TextFile(path, bytes);
  if (!text.includes(`"${RECORDING_FORMAT.format}"`)) return undefined;
  const value = parseJsonQuietly(text);
  if (value instanceof Object && 'version' in value && value.version !== RECORDING_FORMAT.version) {
    throw unsupportedVersion(path, value.version, RECORDING_FORMAT.version);
  }
  if (validate(value)) return value;
  throw new ProbesealError('invalid', `${path} is not as "probeseal record" wrote it`, {
    file: path,
    details: value === undefined ? ['it is not JSON'] : violationsOf(validate).map(({ message }) => message),
    hint: 'Undo any change to it, or record the probe again in a new folder.',
  });
}

/** The variables that were given to `record --secret-env`. Their values must be masked throughout the run. */
export const secretNamesOf = (recording: Recording | undefined): string[] => [
  ...new Set(recording?.lifetimes.flatMap((lifetime) => lifetime.secret_env)),
];

/** Refuses to go on without a value that is known to stand in the evidence, since nothing else could find it there. */
export function requireEchoedSecrets(recording: Recording | undefined, isSet: (name: string) => boolean): void {
  const echoed = new Set(recording?.lifetimes.flatMap(({ end, secret_env }) => end?.echoed ?? secret_env));
  const unset = [...echoed].filter((name) => !isSet(name));
  if (unset.length === 0) return;
  throw new ProbesealError(
    'usage',
    `the evidence holds the value of ${listOf(unset)}, which must be set to be masked`,
    {
      hint: 'Export it as it was for "probeseal record". If the value is no longer a secret, set it to nothing.',
    },
  );
}
