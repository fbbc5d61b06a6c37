// Keeps secrets out of what is said about a folder: the names of its files may hold them.
import { RECORDING_FILE, readRecording, requireEchoedSecrets, secretNamesOf } from '../../evidence/recording.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { KnownSecrets } from '../../secrets/known.ts';
import { SecretScanner } from '../../secrets/scan.ts';
import type { FolderFile } from './files.ts';
import { namedSecrets } from './named-secrets.ts';

/** The values of the variables that the operator named, now or when recording. */
export function secretsOf(files: readonly FolderFile[], named: readonly string[], notes: string[]): string[] {
  const record = files.find(({ path }) => path === RECORDING_FILE);
  const recording = record?.head && readRecording(record.location, record.head);
  requireEchoedSecrets(recording, (name) => name in process.env);
  return namedSecrets(named, notes, secretNamesOf(recording));
}

/** Masks what the rules see in a name that was never scanned, such as a skipped file's, and every known value. */
export const maskName = (name: string, known: KnownSecrets): string =>
  known.scrub(new SecretScanner(name, new KnownSecrets()).path);

/** An error from before a folder was sealed, masked by what the files gathered so far give away. */
export function maskError(error: unknown, files: readonly FolderFile[], named: readonly string[] = []): unknown {
  if (!(error instanceof ProbesealError)) return error;
  const known = new KnownSecrets(namedSecrets(named, []));
  // A run that is over a limit is refused at once, without a scan.
  for (const { path, head } of error.code === 'limit' ? [] : files) {
    const scanner = new SecretScanner(path, known);
    if (head) scanner.push(head);
    scanner.finish();
  }
  const { code, message, hint, file, line, details } = error;
  const mask = (text: string) => maskName(text, known);
  return new ProbesealError(code, mask(message), { hint, file: file && mask(file), line, details: details.map(mask) });
}
