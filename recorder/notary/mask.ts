import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CAPTURE_FOLDER } from '../../schema/capture-files.ts';
import type { NotarisedFile } from '../../schema/notary.ts';
import { KnownSecrets } from '../../secrets/known.ts';
import { redactRun } from '../../secrets/redact-run.ts';
import { fileContent, writeNew } from '../../store/system/disk.ts';

/**
 * Masks the captures in `from` as `archive` would, into `to`, and describes them for a statement. A file that cannot
 * be masked is left out. No digest of a raw file is given, since a short secret could be guessed from it.
 */
export async function maskCaptures(from: string, to: string, secrets: readonly string[]): Promise<NotarisedFile[]> {
  const names = readdirSync(from).sort();
  const raw = names.map((name) => ({
    path: `${CAPTURE_FOLDER}/${name}`,
    content: fileContent(join(from, name)),
    pinned: false,
  }));
  const { files } = await redactRun(raw, new KnownSecrets(secrets), new Set());
  const subjects: NotarisedFile[] = [];
  mkdirSync(to);
  for (const [index, name] of names.entries()) {
    const file = files[index];
    if (file?.kind !== 'kept') continue;
    const { content, sha256, masking } = file;
    await writeNew(join(to, name), content.chunks(), { volatile: true });
    const masked = masking && {
      original: { size: masking.original.size },
      masks: masking.masks.map(({ inside: _inside, ...mask }) => mask),
    };
    subjects.push({
      name: `${CAPTURE_FOLDER}/${name}`,
      digest: { sha256 },
      annotations: { size: content.size, ...masked },
    });
  }
  return subjects;
}
