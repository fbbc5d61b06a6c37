// What --published names: an entry, or a site's index.json.
import { looksLikeSiteIndex, topKeys } from '../../evidence/roles/documents.ts';
import type { Run, SiteListing } from '../../evidence/run.ts';
import type { EntryFile } from '../../rubric/entry.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { enforceSize } from '../../schema/limits.ts';
import { parseJsonQuietly } from '../../schema/plain-data.ts';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import { TextFile } from '../../schema/text.ts';
import { readNamedFile } from '../../store/system/disk.ts';
import { sealedAs } from '../../verifiers/core/documents.ts';

export async function readPublished(
  path: string | undefined,
): Promise<{ published?: OutsideFile; site?: SiteListing }> {
  if (path === undefined) return {};
  const file = readNamedFile(path, 'siteFileBytes');
  if (!looksLikeSiteIndex(file)) {
    enforceSize('documentBytes', file.bytes.length, path, 'Check that this is the right file.');
    return { published: file };
  }
  const { validate } = await import('../../schema/generated/validate-site-index.js');
  const index = parseJsonQuietly(new TextFile(path, file.bytes).text);
  if (validate(index)) return { site: { path, runs: index.runs } };
  throw new ProbesealError('invalid', `${path} is not a valid index.json of a site`, {
    file: path,
    hint: "Fetch it again, or give the run's entry in its place.",
  });
}

const claimsIn = ({ value }: EntryFile): unknown[] =>
  [value.verdict, value.score, value.dimensions, value.rubric?.sha256, value.transcript?.sha256].filter(
    (claim) => claim !== undefined,
  );

/**
 * Refuses a file that claims next to nothing and is not laid out as the run's entry is. To compare it would blame the
 * publisher for the auditor's slip.
 */
export function refuseNonEntry(run: Run, file: OutsideFile | undefined): void {
  const [sealed, read] = [sealedAs(run.files, 'entry'), run.published.find(({ path }) => path === file?.path)];
  if (!file || !sealed || !read?.parsed) return;
  const isOurs = read.value.slug !== undefined && read.value.slug === run.entry?.value.slug;
  if (claimsIn(read).length + Number(isOurs) > 1) return;
  const keysOf = ({ path, bytes }: OutsideFile) => topKeys(new TextFile(path, bytes));
  const [kept, shown] = [keysOf(sealed), keysOf(file)];
  if ([...kept].filter((key) => shown.has(key)).length * 2 >= kept.size) return;
  throw new ProbesealError('usage', `${file.path} is not an entry, so it cannot be compared with the run's`, {
    file: file.path,
    hint: `Give the publisher's present copy of ${run.scrub(sealed.path)}, or give --published their site's index.json.`,
  });
}
