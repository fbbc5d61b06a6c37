/** Puts each credential into requests to its own host, and takes all of them out of every answer. */
import { buffer } from 'node:stream/consumers';
import type { Endpoint } from '../../../evidence/proxy/endpoint.ts';
import { covers } from '../../allowlist.ts';
import { canDecode, codingsOf, decode } from '../codings.ts';
import { isPrivateAddress } from '../dial.ts';
import { endToEnd, itemsOf, valuesOf, without } from '../headers.ts';
import {
  type Answer,
  type Destination,
  type Field,
  type Frame,
  type Layer,
  type Piece,
  piecesOf,
  type Request,
} from '../message.ts';
import { Replacer } from './replacer.ts';
import { literally, spellingsOf } from './spellings.ts';

export interface Credential {
  readonly name: string;
  readonly value: string;
  readonly endpoint: Endpoint;
}

/** It is no secret, needs no escaping anywhere, and is the same in every run, so a sidecar's probe can be given it. */
const standInFor = (name: string): string => `probeseal-${name}-stand-in`;

export const standInsOf = (credentials: readonly Credential[]): Record<string, string> =>
  Object.fromEntries(credentials.map(({ name }) => [name, standInFor(name)]));

/**
 * A body with a Content-Length is buffered, so that its length can be corrected. A larger one than this is sent
 * unchanged.
 */
const LARGEST_HELD = 2 ** 20;

/** How a value is written in each part of a request. */
const QUOTING = {
  plain: (value: string) => value,
  url: encodeURIComponent,
  json: (value: string) => JSON.stringify(value).slice(1, -1),
};

type Inserters = Record<keyof typeof QUOTING, Replacer>;

function insertersOf(credentials: readonly Credential[]): Inserters {
  const inserter = (quote: (value: string) => string) =>
    new Replacer(credentials.map(({ name, value }) => literally(standInFor(name), quote(value))));
  return { plain: inserter(QUOTING.plain), url: inserter(QUOTING.url), json: inserter(QUOTING.json) };
}

/** A probe must not be able to show a key to the network by asking for http://, unless the operator named that port. */
function isFor({ endpoint }: Credential, destination: Destination): boolean {
  const { host, secure } = destination;
  const local = host === 'localhost' || isPrivateAddress(host);
  return covers([endpoint], destination) && (secure || local || (endpoint.port ?? 443) !== 443);
}

async function* bytesOf(pieces: AsyncIterable<Piece>): AsyncGenerator<Buffer> {
  for await (const { data } of pieces) yield data;
}

async function* replacedIn(
  frames: AsyncIterable<Frame>,
  replacerFor: (data: Buffer) => Replacer,
): AsyncGenerator<Frame> {
  for await (const { opcode, data } of frames) yield { opcode, ...replacerFor(data).whole(data) };
}

function putInHeader({ name, value }: Field, plain: Replacer): Field {
  const [, scheme, coded] = /^(Basic +)([\w+/=]+)$/i.exec(value) ?? [];
  const login = coded ? plain.whole(Buffer.from(coded, 'base64')) : undefined;
  return { name, value: login?.substituted.length ? scheme + login.data.toString('base64') : plain.text(value) };
}

async function putIn(request: Request, { plain, url, json }: Inserters): Promise<Request> {
  const { body, frames } = request;
  const lent = {
    ...request,
    path: url.text(request.path),
    headers: request.headers.map((field) => putInHeader(field, plain)),
    frames: frames && replacedIn(frames, (data) => (/^\s*[[{]/.test(data.toString('latin1', 0, 64)) ? json : plain)),
  };
  const [length] = valuesOf(endToEnd(request.headers), 'content-length');
  if (!body || codingsOf(request.headers).length > 0 || Number(length) > LARGEST_HELD) return lent;
  const [type = ''] = itemsOf(request.headers, 'content-type');
  const replacer = type.includes('json') ? json : type.includes('x-www-form-urlencoded') ? url : plain;
  if (length === undefined) return { ...lent, body: replacer.stream(bytesOf(body)) };
  const { data } = replacer.whole(await buffer(bytesOf(body)));
  const counted = { name: 'Content-Length', value: String(data.length) };
  return { ...lent, headers: [...without(lent.headers, 'content-length'), counted], body: piecesOf([data]) };
}

function takeOut(answer: Answer, method: string, remover: Replacer): Answer {
  const { status, reason, body, frames } = answer;
  const clean = (field: Field): Field => {
    const [name, value] = [remover.text(field.name), remover.text(field.value)];
    return name === field.name && value === field.value ? field : { name, value, substituted: true };
  };
  const cleaned = {
    ...answer,
    reason: reason && remover.text(reason),
    headers: answer.headers.map(clean),
    frames: frames && replacedIn(frames, () => remover),
    trailers: () => answer.trailers().map(clean),
  };
  if (!body || method === 'HEAD' || status === 204 || status === 304) return cleaned;
  const codings = [
    ...codingsOf(answer.headers),
    ...itemsOf(answer.headers, 'transfer-encoding').filter((coding) => coding !== 'chunked'),
  ];
  if (!canDecode(codings)) throw new Error('the answer is in a coding that cannot be searched for credentials');
  return { ...cleaned, body: remover.stream(decode(bytesOf(body), codings)), decoded: true };
}

export function lending(credentials: readonly Credential[]): Layer {
  if (credentials.length === 0) return (request, next) => next(request);
  const remover = new Replacer(credentials.flatMap(({ name, value }) => spellingsOf(value, standInFor(name))));
  const inserters = new Map<string, Inserters>();
  return async (request, next) => {
    const lent = credentials.filter((credential) => isFor(credential, request.destination));
    const key = lent.map(({ name }) => name).join();
    const own = inserters.get(key) ?? insertersOf(lent);
    inserters.set(key, own);
    const answer = await next(lent.length > 0 ? await putIn(request, own) : request).catch((error) => {
      // The probe is told why a request failed, and Node's message may quote the request.
      if (error instanceof Error) error.message = remover.text(error.message);
      throw error;
    });
    return takeOut(answer, request.method, remover);
  };
}
