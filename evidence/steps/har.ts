// HTTP Archive 1.2, as browsers and proxies really write it: any member may be missing, or of another type.

import { Body, type PlacedText, passageOf } from '../../schema/body.ts';
import { fromBase64, fromValidUtf8 } from '../../schema/bytes.ts';
import type { Header } from '../../schema/exchange.ts';
import { LIMITS } from '../../schema/limits.ts';
import { parseLabel } from '../../schema/step-name.ts';
import type { Part } from './accounts.ts';
import { EncodedBody } from './derived-text.ts';
import { JsonNode } from './json-node.ts';
import { parseInstant } from './line.ts';

/** HTTP/2's pseudo-headers, such as `:status`, repeat what the entry says elsewhere. */
const headersOf = (message: JsonNode | undefined): Header[] =>
  (message?.get('headers')?.items ?? []).flatMap((header) => {
    const [name = '', value] = [header.get('name')?.string, header.get('value')];
    if (!/^[^:]/.test(name)) return [];
    return { name: name.toLowerCase(), value: value?.string ?? value?.written ?? '', place: header.span };
  });

/** Some tools mark plain text as base64. A short word may be valid base64 too, and then only its size tells. */
function encodedBody(text: JsonNode, size: number | undefined): Body | undefined {
  const digits = (text.string ?? '').replaceAll(/[\r\n]/g, '');
  const bytes = fromBase64(digits.padEnd(Math.ceil(digits.length / 4) * 4, '='));
  if (bytes && size === digits.length && fromValidUtf8(bytes) === undefined) return undefined;
  const isDamaged = /^[A-Za-z\d+/]{64}/.test(digits);
  return bytes || isDamaged ? new EncodedBody(bytes, text.span) : undefined;
}

function bodyOf(content: JsonNode | undefined): Body | undefined {
  const [text, size] = [content?.get('text'), content?.get('size')?.number];
  const plain = text?.text;
  // A tool that did not keep a body may still write an empty text.
  if (!text || !plain || (plain.text === '' && (size ?? 0) !== 0)) return undefined;
  const encoded = content?.get('encoding')?.string?.toLowerCase() === 'base64' ? encodedBody(text, size) : undefined;
  return encoded ?? Body.of(passageOf(plain, 0));
}

/** Such as "get-v1-key": the method, and the end of the path. */
function titleOf(method: string, url = ''): string {
  const path = /^[^/]*\/\/[^/?#]*([^?#]*)/.exec(url.slice(0, 2000))?.[1] ?? '';
  return [method, ...path.split('/').filter(Boolean).slice(-2)].join('-');
}

function readEntry(entry: JsonNode): Part {
  const [request, response] = [entry.get('request'), entry.get('response')];
  const [method = 'GET', url] = [request?.get('method')?.string, request?.get('url')?.string];
  const [status, time] = [response?.get('status'), entry.get('time')?.number ?? -1];
  const comment = entry.get('comment')?.string ?? '';
  // A request that was blocked or cut off has no response, or one with a status of 0 or -1.
  const code = Math.max(status?.number ?? (Number(status?.string) || 0), 0);
  return {
    kind: 'har',
    origin: 'har',
    step: /^\S+$/.test(comment) ? parseLabel(comment) : undefined,
    title: titleOf(method, url),
    command: `${method} ${url ?? ''}`,
    method,
    url,
    requestHeaders: headersOf(request),
    requestBody: bodyOf(request?.get('postData')),
    status: code,
    durationMs: time < 0 ? undefined : time,
    at: parseInstant(entry.get('startedDateTime')?.string),
    headers: headersOf(response),
    body: code === 0 ? undefined : bodyOf(response?.get('content')),
    place: (status ?? entry).span,
  };
}

/** Each entry, with the step that its `comment` names. Nothing if the text is no archive. */
export function readHar(file: PlacedText): Part[] | undefined {
  const entries = new JsonNode(file).get('log', 'entries');
  if (!entries?.written.startsWith('[')) return undefined;
  const requests = entries.items.filter((entry) => entry.get('request') ?? entry.get('response'));
  // A service's own answer may have a list of that name.
  return requests.length > 0 || entries.items.length === 0
    ? requests.slice(0, LIMITS.stepLines).map(readEntry)
    : undefined;
}
