import { TextFile } from '../../schema/text.ts';
import { looksLikeBundle } from '../../store/bundle/gzip.ts';
import type { Input } from './audit-runner.ts';
import { element } from './dom.ts';

async function carriedBy(link: HTMLAnchorElement): Promise<Input> {
  const [name, url] = [link.download, link.getAttribute('href') ?? ''];
  if (url.startsWith('data:')) return { name, data: url.slice(url.indexOf(',') + 1) };
  if (location.protocol === 'file:') throw new Error('the page was opened as a file');
  // A retraction or a purge changes a bundle under the same name.
  const response = await fetch(url, { cache: 'no-cache' });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return { name, data: await response.blob() };
}

/** The bundles that the page offers for download are the ones that it audits. */
export const carriedBundles = (): Promise<Input[]> =>
  Promise.all([...document.querySelectorAll<HTMLAnchorElement>('a[data-bundle]')].map(carriedBy));

export interface Given {
  readonly bundles?: readonly Input[];
  readonly keys?: readonly Input[];
}

const inputsOf = (files: Iterable<File>): Input[] => [...files].map((file) => ({ name: file.name, data: file }));

/** Whatever is no key, certificate or trust file is taken for a bundle, and fails as one: a folder too, which cannot be read. */
async function isKey(file: File): Promise<boolean> {
  const head = await file
    .slice(0, 1024)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0));
  const bytes = new Uint8Array(head);
  return (
    !looksLikeBundle(bytes) &&
    (/\.(?:pub|pem|key|vkey|crt|cer|json|ya?ml)$/i.test(file.name) ||
      /-----BEGIN|ssh-/.test(new TextFile(file.name, bytes).text))
  );
}

/** Calls `take` with the files that the reader chooses or drops. */
export function onGiven(take: (given: Given) => void): void {
  for (const [id, kind] of Object.entries({ 'bundle-picker': 'bundles', 'key-picker': 'keys' })) {
    const picker = element(id, HTMLInputElement);
    picker.addEventListener('change', () => {
      take({ [kind]: inputsOf(picker.files ?? []) });
      picker.value = '';
    });
  }
  const showTarget = (shown: boolean) => document.body.classList.toggle('dropping', shown);
  addEventListener('dragover', (event) => {
    event.preventDefault();
    showTarget(event.dataTransfer?.types.includes('Files') ?? false);
  });
  addEventListener('dragleave', () => showTarget(false));
  addEventListener('drop', async (event) => {
    event.preventDefault();
    showTarget(false);
    const files = [...(event.dataTransfer?.files ?? [])];
    const kinds = await Promise.all(files.map(isKey));
    const those = (keys: boolean) => inputsOf(files.filter((_, index) => kinds[index] === keys));
    take({ bundles: those(false), keys: those(true) });
  });
}
