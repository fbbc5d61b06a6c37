// The files that a reader chooses or drops, each told by what it holds.
import { ProbesealError } from '../../schema/errors.ts';
import { enforceSize } from '../../schema/limits.ts';
import { looksLikeBundle } from '../../store/bundle/gzip.ts';
import { element } from './dom.ts';
import { USE_THE_COMMAND } from './failure.ts';
import { looksTrustable } from './trusted.ts';

export interface Given {
  readonly kind: 'bundle' | 'trust';
  readonly path: string;
  /** A copy, so that what is audited and downloaded stays the same if the file changes. */
  readonly data: Blob;
}

const HEAD_BYTES = 4096;
const WHAT_TO_GIVE = 'Choose a .car file from "probeseal export", a public key, a root certificate or a trust file.';

async function kindOf(file: File): Promise<Given['kind']> {
  const refuse = (cause: string) => new ProbesealError('invalid', `${file.name} ${cause}`, { hint: WHAT_TO_GIVE });
  const head = await file
    .slice(0, HEAD_BYTES)
    .arrayBuffer()
    .catch(() => Promise.reject(refuse('is a folder, or cannot be read')));
  const bytes = new Uint8Array(head);
  if (looksLikeBundle(bytes)) return 'bundle';
  if (looksTrustable({ path: file.name, bytes })) return 'trust';
  if (/\.car(?:\.gz)?$/i.test(file.name)) return 'bundle';
  throw refuse('is not a probeseal bundle, a key or a trust file');
}

export async function readGiven(file: File): Promise<Given> {
  const kind = await kindOf(file);
  if (kind === 'bundle') enforceSize('pageBundleBytes', file.size, file.name, USE_THE_COMMAND);
  else enforceSize('documentBytes', file.size, file.name, WHAT_TO_GIVE);
  return { kind, path: file.name, data: new Blob([await file.arrayBuffer()]) };
}

/** Calls `take` with the files that the reader chooses or drops. */
export function onFiles(take: (files: readonly File[]) => void): void {
  const picker = element('picker', HTMLInputElement);
  picker.addEventListener('change', () => {
    take([...(picker.files ?? [])]);
    picker.value = '';
  });
  const showTarget = (shown: boolean) => document.body.classList.toggle('dropping', shown);
  addEventListener('dragover', (event) => {
    event.preventDefault();
    showTarget(event.dataTransfer?.types.includes('Files') ?? false);
  });
  addEventListener('dragleave', () => showTarget(false));
  addEventListener('drop', (event) => {
    event.preventDefault();
    showTarget(false);
    take([...(event.dataTransfer?.files ?? [])]);
  });
}
