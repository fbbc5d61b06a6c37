import { PassThrough } from 'node:stream';
import type { CapturedBody } from '../../../schema/generated/capture.ts';
import { canDecode, decode } from '../codings.ts';
import { OPCODE } from '../frames.ts';
import type { Frame, Piece } from '../message.ts';
import type { BodyFile } from './body-file.ts';

const LINE_FEED = Buffer.from('\n');

/** Copies one side's body or messages to a file, decoded, and passes them on as they were. */
export class Tap {
  readonly #file: BodyFile;
  readonly #undecodable: string | undefined;
  /** Takes the coded bytes, if there are any to decode. */
  readonly #coded: PassThrough | undefined;
  readonly #decoded: Promise<void> | undefined;
  #whole = false;

  constructor(file: BodyFile, codings: readonly string[]) {
    this.#file = file;
    if (!canDecode(codings)) this.#undecodable = codings.join(', ');
    else if (codings.length > 0) {
      this.#coded = new PassThrough().on('error', () => {});
      this.#decoded = this.#keepDecoded(this.#coded, codings);
    }
  }

  /** `ended` is awaited before the end is passed on, so that a client which has the end finds the record written. */
  async *body(pieces: AsyncIterable<Piece>, ended?: () => Promise<void>): AsyncGenerator<Piece> {
    for await (const piece of pieces) {
      if (this.#coded) await this.#feed(this.#coded, piece.data);
      else this.#file.write(piece);
      yield piece;
    }
    this.#whole = true;
    await ended?.();
  }

  /** A WebSocket is whole once its sender has said that it is closing. */
  async *frames(frames: AsyncIterable<Frame>): AsyncGenerator<Frame> {
    for await (const frame of frames) {
      const { opcode, data, substituted } = frame;
      if (opcode === OPCODE.text) this.#file.write({ ...frame, data: Buffer.concat([data, LINE_FEED]) });
      if (opcode === OPCODE.binary) {
        const line = Buffer.from(`${data.toString('base64')}\n`);
        this.#file.write({
          data: line,
          substituted: substituted?.length ? [{ offset: 0, length: line.length - 1 }] : [],
        });
      }
      this.#whole ||= opcode === OPCODE.close;
      yield frame;
    }
  }

  /** `empty` says that the message never had a body to wait for. */
  async finish(empty: boolean): Promise<CapturedBody> {
    this.#whole ||= empty;
    this.#coded?.end();
    await this.#decoded;
    this.#file.close(this.#whole ? undefined : 'broken');
    return { ...this.#file.describe(), ...(this.#undecodable && { coding: this.#undecodable }) };
  }

  /** Waits while the decoder is behind, unless it has stopped. */
  #feed(coded: PassThrough, data: Buffer): Promise<void> | undefined {
    if (!coded.writable || coded.write(data)) return undefined;
    return new Promise((resolve) => {
      const resume = () => {
        coded.off('drain', resume).off('close', resume);
        resolve();
      };
      coded.on('drain', resume).on('close', resume);
    });
  }

  async #keepDecoded(coded: PassThrough, codings: readonly string[]): Promise<void> {
    try {
      for await (const data of decode(coded, codings)) {
        this.#file.write({ data });
        if (this.#file.closed) break;
      }
    } catch {
      this.#file.close(coded.writableEnded && !this.#whole ? 'broken' : 'coding');
    }
    coded.destroy();
  }
}
