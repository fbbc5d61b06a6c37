import { KnownSecrets } from '../secrets/known.ts';
import { markHidden, withHidden } from '../secrets/masking/hidden.ts';
import { type FileScan, SECRET_RULES_VERSION, type SecretFinding, scanOf } from '../secrets/scan.ts';
import { type Scanned, scanAll, withCopies } from '../secrets/scan-files.ts';
import type { Found } from '../secrets/search.ts';
import { hiddenValuesIn } from '../store/folder/hidden-values.ts';
import { namedSecrets } from '../store/folder/named-secrets.ts';
import { type Inputs, inputsOf } from '../store/folder/scan-inputs.ts';
import type { FolderOptions } from '../store/folder/seal.ts';
import type { ProgressOption } from '../store/progress.ts';

export interface SecretOptions {
  /** Environment variables whose values are secret, beside PROBE_WALLET_KEY. */
  readonly secretEnv?: readonly string[] | undefined;
  /** Fingerprints of findings that are no secrets. */
  readonly waive?: readonly string[] | undefined;
}

export interface ScanOptions extends SecretOptions, ProgressOption {
  /** Patterns, as in .gitignore, of files in a folder to leave out. */
  readonly exclude?: readonly string[] | undefined;
}

export interface SecretsReport {
  readonly rules: number;
  /** A waived finding is a warning. */
  readonly findings: (SecretFinding & { readonly waived?: true })[];
  readonly unscanned: { readonly file: string; readonly reason: string }[];
  readonly notes: string[];
}

export interface ScanResult extends SecretsReport, Pick<Inputs, 'skipped'> {
  readonly files: number;
}

export const waivedBy = ({ waive = [] }: SecretOptions): Set<string> =>
  new Set(waive.map((text) => text.toLowerCase()));

/** For a dry run with the same secrets and waivers. It seals nothing, so no reason is needed. */
export const folderOptionsOf = ({ secretEnv, exclude, waive = [] }: ScanOptions): FolderOptions => ({
  secretEnv,
  exclude,
  waivers: waive.map((fingerprint) => ({ fingerprint, reason: 'given by --waive' })),
});

export function reportOf(
  scans: readonly [string, FileScan][],
  waived: ReadonlySet<string>,
  notes: string[],
): SecretsReport {
  const findings = scans.flatMap(([file, scan]) => scan.findings.map((finding) => ({ ...finding, file })));
  const unused = [...waived].filter((fingerprint) => !findings.some((finding) => finding.fingerprint === fingerprint));
  return {
    rules: SECRET_RULES_VERSION,
    findings: findings.map((finding) =>
      waived.has(finding.fingerprint) ? { ...finding, severity: 'warning', waived: true } : finding,
    ),
    unscanned: scans.flatMap(([file, { unscanned }]) => (unscanned ? { file, reason: unscanned } : [])),
    notes: [
      ...notes,
      ...(unused.length > 0 ? [`${unused.length} of the fingerprints given to --waive matched no finding`] : []),
    ],
  };
}

/** Searches files, folders and "-" for standard input as one run: what is found in one file is sought in them all. */
export async function scanFiles(paths: readonly string[], options: ScanOptions = {}): Promise<ScanResult> {
  const notes: string[] = [];
  const waived = waivedBy(options);
  const known = new KnownSecrets(namedSecrets(options.secretEnv ?? [], notes));
  const { files, skipped } = await inputsOf(paths, options.exclude);
  const scans: [string, FileScan][] = [];
  const all = await scanAll(files, known, waived, options.onProgress);
  const hidden = new Map<Scanned, Found[]>();
  for (const folder of new Set(files.flatMap(({ within }) => within ?? []))) {
    const run = all.filter((_, index) => files[index]?.within === folder);
    const values = await hiddenValuesIn(folder, run, folderOptionsOf(options), notes);
    for (const file of run) hidden.set(file, await markHidden(file, values.get(file.path) ?? [], known, waived));
  }
  for (const [index, scanned] of all.entries()) {
    const { folder = '', once } = files[index] ?? {};
    const file = once ? scanned : await withCopies(scanned, known, waived);
    const gap =
      once && known.size > 0 ? 'it is too long a stream to search again for copies of known secrets' : undefined;
    scans.push([
      known.scrub(folder) + file.safePath,
      scanOf(file.safePath, withHidden(file.found, hidden.get(scanned) ?? []), file.unscanned ?? gap),
    ]);
  }
  const left = skipped.map(({ file, reason }) => ({ file: known.scrub(file), reason }));
  return { files: files.length, ...reportOf(scans, waived, notes), skipped: left };
}
