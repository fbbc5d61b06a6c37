import { platform } from '#platform';
import { LIMITS } from '../../schema/limits.ts';
import { readBrotli } from '../packed/brotli.ts';
import { type Input, type Reading, readWhole } from '../packed/input.ts';
import { PACKED_INSIDE, type Packing, packingAt, READ } from '../packed/packing.ts';
import { matchAt } from '../patterns.ts';
import { Archive } from './archive.ts';
import { brotliStartIn, writtenBodies } from './brotli.ts';
import { unchunked } from './chunks.ts';
import { Coverage, TOO_DEEP } from './coverage.ts';
import { displayed } from './display.ts';
import { undumped } from './dumps.ts';
import { aroundEscapes } from './escaped.ts';
import { unescaping } from './escapes.ts';
import { unfolded } from './folds.ts';
import type { Layer, Origin } from './layer.ts';
import { payloadsOf } from './payloads.ts';
import { joinedStreams } from './streams.ts';
import { withStringsApart } from './strings.ts';
import { withTail } from './unpack.ts';
import { sniffUtf16, wideLayers } from './wide.ts';
import type { Window } from './windows.ts';
import { unwrapped } from './wraps.ts';

const MEDIA = /^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-|RIFF|\xfd7zXZ|BZh\d1AY|7z\xbc\xaf)/;
const MOST_PACKED_INSIDE = 16;
/** Room for what curl's `-w` prints after a body. */
const MOST_AFTER_BROTLI = 256;
const WHOLE_FILE: Origin = { start: 0, end: 0, form: 'packed' };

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
  /** What the file is a member of. */
  readonly #inside: Packing | undefined;
  #packing: Packing | undefined;
  #archive: Archive | undefined;
  /** The offset at which the present window cuts the file short. */
  #edge = Number.POSITIVE_INFINITY;

  constructor(coverage = new Coverage(), depth = 0, inside?: Packing) {
    this.#inside = inside;
    this.coverage = coverage;
    this.#depth = depth;
  }

  *layers(window: Window): Generator<Layer> {
    if (window.base === 0) this.#identify(window);
    this.#edge = window.final ? Number.POSITIVE_INFINITY : window.base + window.text.length;
    if (!this.#archive) return yield* this.#plain(window);
    // Names and comments are not packed. A tar gives its own as members.
    if (this.#packing !== 'tar') yield window;
    yield* this.#archive.push(window.bytes.subarray(window.coreStart, window.coreEnd), window.final);
    if (this.#archive.unpacker.damaged)
      this.coverage.gap ??= 'its packed data is damaged, encrypted or of an unknown kind';
  }

  #identify(window: Window): void {
    const packing = packingAt(window.text, 0);
    this.binary = packing !== undefined || isOpaque(window);
    if (!packing) return;
    // A compressed tar is one layer, as it is to the tar program.
    const compressed = packing === 'tar' && (this.#inside === 'gzip' || this.#inside === 'zstd');
    const read = (input: Input) => withTail(READ[packing], input);
    this.#archive = this.#open(read, () => WHOLE_FILE, this.#depth - Number(compressed), packing);
    this.#packing = packing;
  }

  /** A window of a file that has no signature of packed data. */
  *#plain(window: Window): Generator<Layer> {
    const start = window.base === 0 && window.final ? brotliStartIn(window.text) : undefined;
    const brotli = start !== undefined && (yield* this.#brotli(window, start, this.#depth));
    if (this.binary && !brotli) {
      this.coverage.gap ??= `${this.#depth > 0 ? 'a file in it' : 'it'} is binary, so only the text among its bytes was searched`;
    }
    this.binary ||= brotli;
    yield* this.#bytes(window, this.#depth);
  }

  *#bytes(layer: Layer, depth: number): Generator<Layer> {
    yield* this.#text(layer, depth);
    for (const wide of wideLayers(layer)) yield* this.#text(wide, depth);
    // Each signature that may stand in the middle has one of these bytes, which text lacks.
    const mayBePacked = ['\x08', '\x03', '\xfd'].some((byte) => layer.text.includes(byte));
    if (mayBePacked || packingAt(layer.text, 0)) yield* this.#packed(layer, depth);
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
      const escaped = aroundEscapes(rewrite);
      if (escaped) yield escaped;
      layer = displayed(plain);
    }
    layer = unchunked(layer);
    yield layer;
    const stream = joinedStreams(layer);
    const dumps = undumped(layer);
    const joined = unwrapped(layer);
    if (joined) yield joined;
    for (const body of writtenBodies(joined ?? layer)) yield* this.#brotli(body, 0, depth + 1);
    for (const payload of payloadsOf(joined ?? layer)) {
      if (depth < LIMITS.encodingLayers) yield* this.#bytes(payload, depth + 1);
      // Filler such as "AAAA" decodes too, and hides nothing.
      else if (/[ -~]{12}|^\x1f\x8b|^PK/.test(payload.text)) this.coverage.limit ??= TOO_DEEP;
    }
    if (stream) yield stream;
    yield* dumps;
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
      const encoded = depth > this.#depth;
      const bytes = platform.fromLatin1(text.slice(start));
      // What follows the data may be the next word of a document, which a mask must leave.
      const length = () => readWhole(READ[packing], bytes, { bytes: LIMITS.unpackedBytes })?.used ?? bytes.length;
      const archive = this.#open(READ[packing], this.#origin(layer, start, length, depth), depth, packing);
      yield* archive.push(bytes, true);
      // A zlib header is two bytes, which chance supplies too often to call a failure damage.
      if (archive.unpacker.damaged && packing !== 'zlib') {
        if (encoded && origin.end > this.#edge - 8) this.coverage.limit ??= 'packed data in it is too long to follow';
        else this.coverage.gap ??= 'packed data in it could not be read to its end';
      }
      if (packing === 'zip') return;
      if (!archive.unpacker.damaged) start += Math.max(0, archive.unpacker.used - 1);
    }
  }

  /** Says whether there is brotli at `start`. */
  *#brotli(layer: Layer, start: number, depth: number): Generator<Layer, boolean> {
    const bytes = platform.fromLatin1(layer.text.slice(start));
    const stream = layer.locate({ start, end: start + 1 }) && readBrotli(bytes, this.coverage.budget);
    this.coverage.spend(0);
    // Bytes that merely begin like a stream are not one.
    if (!stream || bytes.length - stream.used > MOST_AFTER_BROTLI) return false;
    const origin = this.#origin(layer, start, () => stream.used, depth);
    // The archive counts these bytes again.
    this.coverage.budget.bytes += stream.plain.length;
    const read = (input: Input) => input.copy(stream.plain.length);
    yield* this.#open(read, origin, depth).push(stream.plain, true);
    return true;
  }

  #open(read: (input: Input) => Reading, origin: () => Origin | undefined, depth: number, packing?: Packing): Archive {
    const { coverage } = this;
    if (depth >= LIMITS.encodingLayers) coverage.limit ??= TOO_DEEP;
    return new Archive(read, { origin, coverage, newDecoder: () => new Decoder(coverage, depth + 1, packing) });
  }

  /**
   * Where packed data stands, worked out only if something is found in it. If the file has it in base64 or hex, those
   * digits can be masked like any text.
   */
  #origin(layer: Layer, start: number, length: () => number, depth: number): () => Origin | undefined {
    let origin: Origin | undefined;
    return () => {
      origin ??= layer.locate({ start, end: start + length() });
      return origin && (depth > this.#depth ? origin : { ...origin, form: 'packed' });
    };
  }
}
