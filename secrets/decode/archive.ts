import type { Input, Reading } from '../packed/input.ts';
import type { Coverage } from './coverage.ts';
import type { Layer, Origin } from './layer.ts';
import { Unpacker } from './unpack.ts';
import { type Window, Windows } from './windows.ts';

interface MemberDecoder {
  layers(window: Window): Iterable<Layer>;
}

interface ArchiveOptions {
  /** Where whatever is found in the members stands. */
  origin(): Origin | undefined;
  newDecoder(): MemberDecoder;
  readonly coverage: Coverage;
}

/** The layers of the files in packed data. */
export class Archive {
  readonly unpacker: Unpacker;
  readonly #options: ArchiveOptions;
  #member: { windows: Windows; decoder: MemberDecoder } | undefined;

  constructor(read: (input: Input) => Reading, options: ArchiveOptions) {
    this.unpacker = new Unpacker(read);
    this.#options = options;
  }

  *push(bytes: Uint8Array, final: boolean): Generator<Layer> {
    const { coverage, newDecoder } = this.#options;
    if (coverage.limit) return;
    for (const piece of this.unpacker.push(bytes, final)) {
      if (piece === 'next-member') {
        yield* this.#endMember();
        continue;
      }
      coverage.spend(typeof piece === 'number' ? piece : piece.length);
      if (coverage.limit) break;
      if (typeof piece === 'number' || piece.length === 0) continue;
      this.#member ??= { windows: new Windows(), decoder: newDecoder() };
      for (const window of this.#member.windows.push(piece)) yield* this.#layers(this.#member.decoder, window);
    }
    if (final) yield* this.#endMember();
  }

  *#endMember(): Generator<Layer> {
    if (this.#member) yield* this.#layers(this.#member.decoder, this.#member.windows.finish());
    this.#member = undefined;
  }

  *#layers(decoder: MemberDecoder, window: Window): Generator<Layer> {
    for (const layer of decoder.layers(window)) {
      yield { text: layer.text, locate: (span) => layer.locate(span) && this.#options.origin() };
    }
  }
}
