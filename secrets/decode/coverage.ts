import { LIMITS } from '../../schema/limits.ts';
import { formatSize } from '../../schema/words.ts';
import type { Budget } from '../packed/input.ts';

/** What decoding one file could not reach. The files packed inside it share it. */
export class Coverage {
  /** The decoding limit that the file passes. */
  limit: string | undefined;
  /** Why some of it cannot be read as text. */
  gap: string | undefined;
  readonly budget: Budget = { bytes: LIMITS.unpackedBytes };

  spend(bytes: number): void {
    this.budget.bytes -= bytes;
    if (this.budget.bytes < 0) this.limit ??= `it unpacks to more than ${formatSize(LIMITS.unpackedBytes)}`;
  }
}

export const TOO_DEEP = `it is encoded more than ${LIMITS.encodingLayers} layers deep`;
