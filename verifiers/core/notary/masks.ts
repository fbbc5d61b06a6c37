// A notary masks before the operator seals, so its masks are in its statement and not in the manifest.
import { isCapturePath } from '../../../schema/capture-files.ts';
import type { Manifest, Mask } from '../../../schema/manifest.ts';
import type { NotarisedFile } from '../../../schema/notary.ts';
import type { StoredFile } from '../../../schema/sealed-run.ts';
import { notarisationsIn } from './statements.ts';

/** Whether the manifest gives the file as the notary signed it, or as that file masked again or withheld. */
export function standsFor(file: StoredFile, { digest, annotations }: NotarisedFile): boolean {
  const { size, sha256 = digest.sha256 } = file.original ?? file;
  return size === annotations.size && sha256 === digest.sha256;
}

/** The masks that would do in one pass what `first` and then `second` did. Those that overlap become one. */
export function composeMasks(first: readonly Mask[], second: readonly Mask[]): Mask[] {
  const inPlace = (masks: readonly Mask[]) => masks.filter(({ member }) => !member);
  // Each is placed in the file as it was between the passes. It is `length` long after both, and `replaces` before.
  let shift = 0;
  const placed = [
    ...inPlace(first).map((mask) => ({ ...mask, size: mask.length })),
    ...inPlace(second).map((mask) => {
      const offset = mask.offset - shift;
      shift += mask.length - mask.replaces;
      return { ...mask, offset, size: mask.replaces };
    }),
  ].sort((a, b) => a.offset - b.offset);

  const composed: Mask[] = [];
  let [end, growth] = [0, 0];
  for (const { size, ...mask } of placed) {
    const [last, shared] = [composed.at(-1), Math.min(size, end - mask.offset)];
    if (last && mask.offset < end) {
      last.length += mask.length - shared;
      last.replaces += mask.replaces - shared;
    } else composed.push({ ...mask, offset: mask.offset + growth });
    end = Math.max(end, mask.offset + size);
    growth += mask.length - size;
  }
  return [...composed, ...[...first, ...second].filter(({ member }) => member)];
}

/** Adds the notaries' masks to the files that they signed, so that whatever reads a mask treats both kinds alike. */
export function withNotaryMasks<File extends StoredFile>(files: readonly File[]): File[] {
  const subjects = notarisationsIn(files).flatMap(({ statement }) => statement.subject);
  const byPath = new Map(subjects.map((subject) => [subject.name, subject]));
  return files.map((file) => {
    const signed = isCapturePath(file.path) && file.state !== 'withheld' ? byPath.get(file.path) : undefined;
    const { masks, original } = signed && standsFor(file, signed) ? signed.annotations : {};
    return masks && original
      ? { ...file, original: { size: original.size }, masks: composeMasks(masks, file.masks) }
      : file;
  });
}

/** A run's files with the manifest's masks alone: what the operator did to the files that they were given. */
export function asSealed<File extends StoredFile>(files: readonly File[], { files: listed }: Manifest): File[] {
  const byPath = new Map(listed.map((file) => [file.path, file]));
  return files.map((file) => {
    const sealed = byPath.get(file.path);
    return sealed ? { ...file, original: sealed.original, masks: sealed.masks ?? [] } : file;
  });
}
