import { platform } from '#platform';
import { type Content, concat } from '../../schema/bytes.ts';
import type { Layer } from './layer.ts';

export const CORE_BYTES = 2 ** 20;
/** Shown on both sides of a core, so that a secret and its context are whole in the window where it starts. */
const MARGIN_BYTES = 2 ** 16;

/** A part of a file. It reports only the findings that start in its core. */
export interface Window extends Layer {
  readonly bytes: Uint8Array;
  /** The offset in the file of `text`. */
  readonly base: number;
  /** Indexes into `text`. */
  readonly coreStart: number;
  readonly coreEnd: number;
  readonly final: boolean;
}

/** Cuts a stream at fixed offsets, so that what is found does not depend on how the bytes arrived. */
export class Windows {
  #held: Uint8Array[] = [];
  #size = 0;
  #base = 0;
  #coreStart = 0;

  *push(chunk: Uint8Array): Generator<Window> {
    for (let at = 0; at < chunk.length; at += CORE_BYTES) {
      const piece = chunk.length > CORE_BYTES ? chunk.subarray(at, at + CORE_BYTES) : chunk;
      this.#held.push(piece);
      this.#size += piece.length;
      const coreEnd = this.#coreStart + CORE_BYTES;
      if (this.#size <= coreEnd + MARGIN_BYTES) continue;
      const bytes = concat(this.#held);
      yield this.#window(bytes.subarray(0, coreEnd + MARGIN_BYTES), coreEnd, false);
      const passed = coreEnd - MARGIN_BYTES;
      this.#held = [bytes.subarray(passed)];
      this.#size -= passed;
      this.#base += passed;
      this.#coreStart = MARGIN_BYTES;
    }
  }

  finish(): Window {
    return this.#window(concat(this.#held), this.#size, true);
  }

  #window(bytes: Uint8Array, coreEnd: number, final: boolean): Window {
    const base = this.#base;
    const coreStart = this.#coreStart;
    return {
      bytes,
      text: platform.latin1(bytes),
      base,
      coreStart,
      coreEnd,
      final,
      locate: ({ start, end }) =>
        start >= coreStart && start < coreEnd ? { start: base + start, end: base + end, form: 'bytes' } : undefined,
    };
  }
}

export async function forEachWindow(content: Content, read: (window: Window) => void): Promise<void> {
  const windows = new Windows();
  for await (const chunk of content.chunks()) for (const window of windows.push(chunk)) read(window);
  read(windows.finish());
}
