import { shownValuesIn } from '../../evidence/operator-masks/shown.ts';
import { looksLikeTranscript, SNIFFED_CHARACTERS } from '../../evidence/transcript/transcript.ts';
import { collect } from '../../schema/bytes.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { LIMITS } from '../../schema/limits.ts';
import { isText, TextFile } from '../../schema/text.ts';
import type { HiddenValue } from '../../secrets/masking/hidden.ts';
import type { NamedContent } from '../../secrets/scan-files.ts';
import { type FolderOptions, sealFolder } from './seal.ts';

/** A character takes up to four bytes, and a byte order mark may come first. */
const SNIFFED_BYTES = 4 * (SNIFFED_CHARACTERS + 1);

async function isTranscriptWithMasks({ path, content }: NamedContent): Promise<boolean> {
  if (path.includes('/') || content.size > LIMITS.transcriptBytes) return false;
  const bytes = await collect(content.chunks());
  const head = isText(bytes) && new TextFile(path, bytes.subarray(0, SNIFFED_BYTES));
  return head && looksLikeTranscript(head) && shownValuesIn(new TextFile(path, bytes).text).length > 0;
}

/**
 * By path, the values that `archive` would mask in a folder's files only because the transcript at its top hides them.
 * It takes a dry run to know which step a quote is from, so one is made if there is such a transcript.
 */
export async function hiddenValuesIn(
  folder: string,
  files: readonly NamedContent[],
  options: FolderOptions,
  notes: string[],
): Promise<ReadonlyMap<string, readonly HiddenValue[]>> {
  for (const file of files) {
    if (!(await isTranscriptWithMasks(file))) continue;
    try {
      return (await sealFolder(folder, options)).source.folder?.hidden ?? new Map();
    } catch (error) {
      if (!(error instanceof ProbesealError)) throw error;
      notes.push(`the transcript's own masks were not applied, since its folder is not one run: ${error.message}`);
      break;
    }
  }
  return new Map();
}
