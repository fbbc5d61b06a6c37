import { platform } from '#platform';
import { type Content, collect } from '../../schema/bytes.ts';

const SMALL_BYTES = 2 ** 20;

export async function sha256Of(content: Content): Promise<string> {
  // Setting up a streaming hash costs more than hashing a small file.
  if (content.size <= SMALL_BYTES) return platform.sha256Hex(await collect(content.chunks()));
  const hasher = platform.createSha256();
  for await (const chunk of content.chunks()) hasher.update(chunk);
  return hasher.hex();
}
