import type { CapturedResponse, CaptureRecord } from '../../../schema/generated/capture.ts';
import { codingsOf } from '../codings.ts';
import { type Answer, causeOf, type Field, Refusal, type Request, type Send } from '../message.ts';
import { urlOf } from '../target.ts';
import type { CaptureFolder } from './folder.ts';
import { Tap } from './tap.ts';

const now = (): string => new Date().toISOString();

const listed = (trailers: readonly Field[]) => trailers.length > 0 && { trailers: [...trailers] };

/** The capture of one exchange, as the probe saw it. */
export class ExchangeCapture {
  readonly name: string;
  readonly #folder: CaptureFolder;
  readonly #request: Request;
  readonly #opening: CaptureRecord;
  readonly #sent: Tap;
  #received: { readonly answer: Answer; readonly at: string; readonly tap: Tap } | undefined;
  #error: unknown;
  #finished: Promise<void> | undefined;

  /** It refuses a request of which it cannot keep a record. */
  constructor(folder: CaptureFolder, request: Request) {
    const { method, destination, path, http, headers, step } = request;
    this.#folder = folder;
    this.#request = request;
    this.#opening = {
      format: 'probeseal-capture',
      version: 1,
      session: folder.number,
      step,
      state: 'open',
      started: now(),
      request: { method, url: urlOf(destination, path), http, headers: [...headers] },
    };
    const name = folder.open(this.#opening);
    if (!name) throw new Refusal(507, 'its capture cannot be written');
    this.name = name;
    this.#sent = new Tap(folder.body(name, 'request'), codingsOf(headers));
  }

  async send(next: Send): Promise<Answer> {
    const { body, frames } = this.#request;
    try {
      const tapped = { body: body && this.#sent.body(body), frames: frames && this.#sent.frames(frames) };
      return await this.#receive(await next({ ...this.#request, ...tapped }));
    } catch (error) {
      this.#error = error;
      await this.finish();
      throw error;
    }
  }

  /** Adds the request's payments to the open record before they leave, so that a kill cannot hide them. */
  notePayments(): void {
    const { payments } = this.#request.notes;
    if (!payments || (!this.#finished && this.#folder.replace(this.name, { ...this.#opening, payments }))) return;
    throw new Refusal(507, 'its payment cannot be recorded');
  }

  /** Writes the end of the record. What has not passed by now is marked as cut. */
  finish(): Promise<void> {
    this.#finished ??= this.#describe().then((record) => void this.#folder.replace(this.name, record));
    return this.#finished;
  }

  async #receive(answer: Answer): Promise<Answer> {
    if (this.#finished) throw new Error('the exchange is over');
    const tap = new Tap(this.#folder.body(this.name, 'response'), answer.decoded ? [] : codingsOf(answer.headers));
    this.#received = { answer, at: now(), tap };
    const { body, frames } = answer;
    if (!body && !frames) await this.finish();
    return { ...answer, body: body && tap.body(body, () => this.finish()), frames: frames && tap.frames(frames) };
  }

  async #response(): Promise<CapturedResponse | undefined> {
    if (!this.#received) return undefined;
    const { answer, at, tap } = this.#received;
    const body = await tap.finish(!answer.body && !answer.frames);
    return {
      at,
      status: answer.status,
      http: answer.http,
      headers: [...answer.headers],
      body,
      ...listed(answer.trailers()),
    };
  }

  async #describe(): Promise<CaptureRecord> {
    const { request, ...opening } = this.#opening;
    const { body, trailers, notes } = this.#request;
    const ended = now();
    const [sent, response] = await Promise.all([
      this.#sent.finish(!body && !this.#received?.answer.frames),
      this.#response(),
    ]);
    const failure = this.#error instanceof Refusal ? 'refused' : 'failed';
    return {
      ...opening,
      state: response ? 'answered' : failure,
      ended,
      error: response ? undefined : causeOf(this.#error ?? 'the client hung up, or the proxy was stopped'),
      request: { ...request, body: sent, ...listed(trailers()) },
      response,
      payments: notes.payments,
      server: notes.server,
    };
  }
}
