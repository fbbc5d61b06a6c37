import { platform } from '#platform';
import { LIMITS } from '../../schema/limits.ts';
import { formatSize } from '../../schema/words.ts';
import { matchAt } from '../patterns.ts';
import { unchunked } from './chunks.ts';
import { displayed } from './display.ts';
import { undumped } from './dumps.ts';
import { unescaping } from './escapes.ts';
import { unfolded } from './folds.ts';
import type { Layer, Origin } from './layer.ts';
import { payloadsOf } from './payloads.ts';
import { joinedStreams } from './streams.ts';
import { withStringsApart } from './strings.ts';
import { type Packing, packingAt, Unpacker } from './unpack.ts';
import { sniffUtf16, wideLayers } from './wide.ts';
import { type Window, Windows } from './windows.ts';
import { unwrapped } from './wraps.ts';

/** What decoding one file could not reach. The files packed inside it share it. */
class Coverage {
  /** The decoding limit that the file passes. */
  limit: string | undefined;
  /** Why some of it cannot be read as text. */
  gap: string | undefined;
  unpackedBytes = 0;
}

const TOO_DEEP = `it is encoded more than ${LIMITS.encodingLayers} layers deep`;
const MEDIA = /^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-|RIFF|\x28\xb5\x2f\xfd|\xfd7zXZ|BZh\d1AY|7z\xbc\xaf)/;
const PACKED_INSIDE = /\x1f\x8b\x08|PK\x03\x04/g;
const MOST_PACKED_INSIDE = 16;

function isOpaque({ text, bytes }: Window): boolean {
  const head = text.slice(0, 1024);
  const controls = head.match(/[\0-\x06\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0;
  return MEDIA.test(head) || (controls > head.length / 20 && !sniffUtf16(bytes));
}

/** Turns one file's windows, in order, into every text that they hold. It goes by content, never by name. */
export class Decoder {
  readonly coverage: Coverage;
  /** The file is packed or opaque, so a mask would corrupt it. */
  binary = false;
  readonly #depth: number;
  #archive: Archive | undefined;
  /** The offset at which the present window cuts the file short. */
  #edge = Number.POSITIVE_INFINITY;

  constructor(coverage = new Coverage(), depth = 0) {
    this.coverage = coverage;
    this.#depth = depth;
  }

  *layers(window: Window): Generator<Layer> {
    if (window.base === 0) this.#identify(window);
    this.#edge = window.final ? Number.POSITIVE_INFINITY : window.base + window.text.length;
    if (!this.#archive) return yield* this.#bytes(window, this.#depth);
    // Names and comments are not packed.
    yield window;
    yield* this.#archive.push(window.bytes.subarray(window.coreStart, window.coreEnd), window.final);
    if (this.#archive.damaged) this.coverage.gap ??= 'its packed data is damaged, encrypted or of an unknown kind';
  }

  #identify(window: Window): void {
    const packing = packingAt(window.text, 0);
    if (packing) this.#archive = new Archive(packing, { start: 0, end: 0, form: 'packed' }, this.coverage, this.#depth);
    this.binary = packing !== undefined || isOpaque(window);
    if (!this.binary || packing) return;
    this.coverage.gap ??= `${this.#depth > 0 ? 'a file in it' : 'it'} is binary, so only the text among its bytes was searched`;
  }

  *#bytes(layer: Layer, depth: number): Generator<Layer> {
    yield* this.#text(layer, depth);
    for (const wide of wideLayers(layer)) yield* this.#text(wide, depth);
    if (layer.text.includes('\x08') || layer.text.includes('\x03') || packingAt(layer.text, 0)) {
      yield* this.#packed(layer, depth);
    }
  }

  *#text(source: Layer, depth: number): Generator<Layer> {
    let layer = withStringsApart(unfolded(displayed(source)));
    for (let round = 0; ; round++) {
      const rewrite = unescaping(layer);
      const plain = rewrite.result();
      if (!plain) break;
      if (round === LIMITS.encodingLayers) {
        this.coverage.limit ??= TOO_DEEP;
        break;
      }
      // A value may hold an escaped quote or "&", and then only the escaped text shows where it ends.
      yield rewrite.source();
      layer = displayed(plain);
    }
    layer = unchunked(layer);
    yield layer;
    yield* [...joinedStreams(layer), ...undumped(layer)];
    const joined = unwrapped(layer);
    if (joined) yield joined;
    for (const payload of payloadsOf(joined ?? layer)) {
      if (depth < LIMITS.encodingLayers) yield* this.#bytes(payload, depth + 1);
      // Filler such as "AAAA" decodes too, and hides nothing.
      else if (/[ -~]{12}|^\x1f\x8b|^PK/.test(payload.text)) this.coverage.limit ??= TOO_DEEP;
    }
  }

  /** Packed data that does not start the file: in base64, say, or after a response's headers. */
  *#packed(layer: Layer, depth: number): Generator<Layer> {
    const { text } = layer;
    const next = (from: number) => matchAt(PACKED_INSIDE, text, from)?.index;
    for (let start = packingAt(text, 0) ? 0 : next(0), tried = 0; start !== undefined; start = next(start + 1)) {
      const packing = packingAt(text, start);
      const origin = layer.locate({ start, end: text.length });
      if (!packing || !origin) continue;
      if (++tried > MOST_PACKED_INSIDE) {
        this.coverage.gap ??= `only the first ${MOST_PACKED_INSIDE} packed parts in it were searched`;
        return;
      }
      // Packed data that is written out as text can be masked, as a whole.
      const written = depth > this.#depth;
      const archive = new Archive(packing, written ? origin : { ...origin, form: 'packed' }, this.coverage, depth);
      yield* archive.push(platform.fromLatin1(text.slice(start)), true);
      // A zlib header is two bytes, which chance supplies too often to call a failure damage.
      if (archive.damaged && packing !== 'zlib') {
        if (written && origin.end > this.#edge - 8) this.coverage.limit ??= 'packed data in it is too long to follow';
        else this.coverage.gap ??= 'packed data in it could not be read to its end';
      }
      if (packing === 'zip') return;
    }
  }
}

/** The layers of the files in a gzip or zip stream. Whatever is found in them stands at `origin`. */
class Archive {
  readonly #unpacker: Unpacker;
  readonly #origin: Origin;
  readonly #coverage: Coverage;
  readonly #depth: number;
  #member: { windows: Windows; decoder: Decoder } | undefined;

  constructor(packing: Packing, origin: Origin, coverage: Coverage, depth: number) {
    this.#unpacker = new Unpacker(packing);
    this.#origin = origin;
    this.#coverage = coverage;
    this.#depth = depth;
    if (depth >= LIMITS.encodingLayers) coverage.limit ??= TOO_DEEP;
  }

  get damaged(): boolean {
    return this.#unpacker.damaged;
  }

  *push(bytes: Uint8Array, final: boolean): Generator<Layer> {
    const coverage = this.#coverage;
    if (coverage.limit) return;
    for (const piece of this.#unpacker.push(bytes, final)) {
      if (piece === 'next-member') {
        yield* this.#endMember();
        continue;
      }
      coverage.unpackedBytes += piece.length;
      if (coverage.unpackedBytes > LIMITS.unpackedBytes) {
        coverage.limit ??= `it unpacks to more than ${formatSize(LIMITS.unpackedBytes)}`;
      }
      if (coverage.limit) break;
      this.#member ??= { windows: new Windows(), decoder: new Decoder(coverage, this.#depth + 1) };
      for (const window of this.#member.windows.push(piece)) yield* this.#layers(this.#member.decoder, window);
    }
    if (final) yield* this.#endMember();
  }

  *#endMember(): Generator<Layer> {
    if (this.#member) yield* this.#layers(this.#member.decoder, this.#member.windows.finish());
    this.#member = undefined;
  }

  *#layers(decoder: Decoder, window: Window): Generator<Layer> {
    for (const layer of decoder.layers(window)) {
      yield { text: layer.text, locate: (span) => layer.locate(span) && this.#origin };
    }
  }
}
