// Where a site lives: a folder, a web server or a bucket. Paths are relative, with `/`, and are always ours.
import { type Chunks, collect } from '../../schema/bytes.ts';
import { enforceSize, LIMITS, type SizeLimit } from '../../schema/limits.ts';

/** Names one state of a file. `null` is the state of not being there. */
export type Version = string | null;

export type Consumer<T> = (chunks: Chunks, version: string) => Promise<T>;

export interface Remote {
  /** One spelling for each place, with no credential in it. */
  readonly name: string;
  /** Gives `undefined` if the file is not there. After a broken transfer, `consume` is called again from the start. */
  read<T>(path: string, consume: Consumer<T>): Promise<T | undefined>;
  has(path: string): Promise<boolean>;
}

export interface WritableRemote extends Remote {
  /**
   * Writes a file whole or not at all. With `expected`, only if the file is still at that version: else it gives false.
   * `chunks` may be called more than once, and must give the same bytes each time.
   */
  write(path: string, chunks: () => Chunks, expected?: Version): Promise<boolean>;
}

/** A file's place, for a message. */
export const placeIn = ({ name }: Pick<Remote, 'name'>, path: string): string => `${name}/${path}`;

/** Stops at the limit, whatever length the other side has announced. */
export async function* bounded(chunks: Chunks, limit: SizeLimit, place: string): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LIMITS[limit]) enforceSize(limit, size, `the start of ${place}`, 'Check that this is a probeseal site.');
    yield chunk;
  }
}

interface Held {
  readonly bytes: Uint8Array;
  readonly version: string;
}

export const readWhole = (remote: Remote, path: string, limit: SizeLimit): Promise<Held | undefined> =>
  remote.read(path, async (chunks, version) => ({
    bytes: await collect(bounded(chunks, limit, placeIn(remote, path))),
    version,
  }));
