import { closeSync, ftruncateSync, openSync } from 'node:fs';
import type { CapturedBody, Cut, Substitution } from '../../../schema/generated/capture.ts';
import { LIMITS } from '../../../schema/limits.ts';
import { writeAll } from '../../../store/system/disk.ts';
import type { Piece } from '../message.ts';

/** No check reads a larger file, and masks may make it longer. */
export const LARGEST_BODY = LIMITS.heldFileBytes / 2;
/** Keeps a record small even if a target repeats a credential without end. */
const MOST_SUBSTITUTIONS = 1000;

/** Writes a body to a file as it passes, up to a limit, and records where and why it was cut. */
export class BodyFile {
  readonly #path: string;
  readonly #onFault: (error: unknown) => void;
  readonly #meter: ((bytes: number) => void) | undefined;
  readonly #substituted: Substitution[] = [];
  #descriptor: number | undefined;
  #size = 0;
  #cut: Cut['cause'] | undefined;
  #closed = false;

  constructor(path: string, onFault: (error: unknown) => void, meter?: (bytes: number) => void) {
    this.#meter = meter;
    this.#path = path;
    this.#onFault = onFault;
  }

  get closed(): boolean {
    return this.#closed;
  }

  write({ data, substituted = [] }: Piece): void {
    this.#meter?.(data.length);
    if (this.#closed || data.length === 0) return;
    const unlisted = substituted[MOST_SUBSTITUTIONS - this.#substituted.length];
    const kept = data.subarray(0, Math.min(LARGEST_BODY - this.#size, unlisted?.offset ?? data.length));
    try {
      this.#descriptor ??= openSync(this.#path, 'wx');
      writeAll(this.#descriptor, kept);
    } catch (error) {
      this.#onFault(error);
      this.close('disk');
      return;
    }
    for (const { offset, length } of substituted.filter(({ offset }) => offset < kept.length)) {
      this.#substituted.push({ offset: this.#size + offset, length: Math.min(length, kept.length - offset) });
    }
    this.#size += kept.length;
    if (kept.length < data.length) this.close('limit');
  }

  /** `cut` says why the rest of the body is missing. Only the first call counts. */
  close(cut?: Cut['cause']): void {
    if (this.#closed) return;
    [this.#closed, this.#cut] = [true, cut];
    if (this.#descriptor === undefined) return;
    try {
      // A write that failed may have left a part of itself.
      if (cut === 'disk') ftruncateSync(this.#descriptor, this.#size);
      closeSync(this.#descriptor);
    } catch (error) {
      this.#onFault(error);
      this.#cut = 'disk';
    }
  }

  /** Once it is closed. */
  describe(): CapturedBody {
    return {
      size: this.#size,
      ...(this.#cut && { cut: { offset: this.#size, cause: this.#cut } }),
      ...(this.#substituted.length > 0 && { substituted: this.#substituted }),
    };
  }
}
