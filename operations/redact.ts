import { relative, sep } from 'node:path';
import type { Content } from '../schema/bytes.ts';
import { ProbesealError } from '../schema/errors.ts';
import { LIMITS } from '../schema/limits.ts';
import { formatSize } from '../schema/words.ts';
import { KnownSecrets } from '../secrets/known.ts';
import { markHidden } from '../secrets/masking/hidden.ts';
import { redactRun } from '../secrets/redact-run.ts';
import { scanAll } from '../secrets/scan-files.ts';
import { hiddenValuesIn } from '../store/folder/hidden-values.ts';
import { namedSecrets } from '../store/folder/named-secrets.ts';
import { fileInput, inputsOf } from '../store/folder/scan-inputs.ts';
import { folderOptionsOf, reportOf, type SecretOptions, type SecretsReport, waivedBy } from './scan.ts';

export interface RedactFileOptions extends SecretOptions {
  /** A run's folder, whose secrets are learned first. */
  readonly from?: string | undefined;
}

interface Redaction extends SecretsReport {
  readonly content: Content;
  readonly masks: number;
}

/** A file, or "-" for standard input, as `archive` would store it. The file itself is not changed. */
export async function redactFile(location: string, options: RedactFileOptions = {}): Promise<Redaction> {
  const notes: string[] = [];
  const waived = waivedBy(options);
  const known = new KnownSecrets(namedSecrets(options.secretEnv ?? [], notes));
  const input = await fileInput(location);
  if (input.once) {
    throw new ProbesealError('limit', `${input.path} is a stream of more than ${formatSize(LIMITS.heldFileBytes)}`, {
      hint: 'Masking reads its input twice. Save it to a file, and name that.',
    });
  }
  const run = options.from === undefined ? [] : (await inputsOf([options.from])).files;
  const hidden = await hiddenValuesIn(options.from ?? '.', run, folderOptionsOf(options), notes);
  for (const file of await scanAll(run, known, waived))
    await markHidden(file, hidden.get(file.path) ?? [], known, waived);
  // Within its run a file has its path there, and so the same fingerprints.
  const inRun = relative(options.from ?? '.', location)
    .replaceAll(sep, '/')
    .normalize('NFC');
  const own = run.some((file) => file.path === inRun) && { path: inRun, hidden: hidden.get(inRun) };
  const [file] = (await redactRun([{ ...input, ...own, pinned: false }], known, waived)).files;
  const name = known.scrub(input.folder + input.path);
  if (file?.kind === 'kept') {
    return {
      content: file.content,
      masks: file.masking?.masks.length ?? 0,
      ...reportOf([[name, file.before]], waived, notes),
    };
  }
  const hint = 'Unpack or decode it, and redact what it holds. "probeseal archive" leaves such a file out.';
  throw file?.reason === 'limit'
    ? new ProbesealError('limit', `${name} cannot be fully searched: ${file.before.unscanned}`, { file: name, hint })
    : new ProbesealError('secret', `${name} holds a secret that cannot be masked in place: ${file?.why}`, {
        file: name,
        hint,
      });
}
