import { enforceSize } from '../../schema/limits.ts';
import { USE_THE_COMMAND } from './failure.ts';

/** A slow download may take as long as it needs, but not a silent one. */
const MOST_SILENCE_SECONDS = 20;

export async function download(url: string): Promise<Blob> {
  if (location.protocol === 'file:') throw new Error('a page that was opened as a file may fetch nothing');
  const silence = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), MOST_SILENCE_SECONDS * 1000);
  };
  try {
    wait();
    // A retraction or a purge changes a bundle under the same name.
    const response = await fetch(url, { cache: 'no-cache', signal: silence.signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    let size = 0;
    const write = (chunk: Uint8Array<ArrayBuffer>) => {
      wait();
      size += chunk.length;
      enforceSize('pageBundleBytes', size, 'what has come of it', USE_THE_COMMAND);
      chunks.push(chunk);
    };
    await response.body?.pipeTo(new WritableStream({ write }));
    return new Blob(chunks);
  } catch (error) {
    throw silence.signal.aborted ? new Error(`nothing came for ${MOST_SILENCE_SECONDS} seconds`) : error;
  } finally {
    clearTimeout(timer);
  }
}
