// Writes a run's captures as HAR 1.2. A member that starts with "_" is an addition, as that format allows.

import type { Body } from '../../schema/body.ts';
import { toBase64 } from '../../schema/bytes.ts';
import type { Field } from '../../schema/generated/capture.ts';
import { VERSION } from '../../schema/version.ts';
import type { Capture } from '../../verifiers/core/steps/captures.ts';

const UNKNOWN = -1;

const pairsOf = (fields: readonly Field[] = []) => fields.map(({ name, value }) => ({ name, value }));

const headerOf = (fields: readonly Field[] | undefined, name: string): string =>
  fields?.find((field) => field.name.toLowerCase() === name)?.value ?? '';

function contentOf(body: Body | undefined) {
  const bytes = body && (body.whole ? body.whole.bytes : new Uint8Array());
  if (!bytes) return { comment: 'The body was withheld, is missing, or is too large: see capture/.' };
  const comment = body.cut ? 'The body is incomplete: its record says why.' : undefined;
  try {
    return { text: new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes), comment };
  } catch {
    return { text: toBase64(bytes), encoding: 'base64', comment };
  }
}

function entryOf({ record, url, durationMs = 0, requestBody, body, place }: Capture) {
  const { request, response, started, server, step, state, error } = record;
  const wait = response ? Date.parse(response.at) - Date.parse(started) : durationMs;
  const query = URL.canParse(url) ? [...new URL(url).searchParams] : [];
  const common = { cookies: [], headersSize: UNKNOWN, bodySize: UNKNOWN };
  return {
    startedDateTime: started,
    time: durationMs,
    request: {
      method: request.method,
      url,
      httpVersion: `HTTP/${request.http}`,
      headers: pairsOf(request.headers),
      queryString: query.map(([name, value]) => ({ name, value })),
      postData: request.body?.size
        ? { mimeType: headerOf(request.headers, 'content-type'), text: '', ...contentOf(requestBody) }
        : undefined,
      ...common,
    },
    response: {
      status: response?.status ?? 0,
      statusText: '',
      httpVersion: response ? `HTTP/${response.http}` : '',
      headers: pairsOf(response?.headers),
      content: {
        size: body?.whole?.size ?? 0,
        mimeType: headerOf(response?.headers, 'content-type'),
        ...(response && contentOf(body)),
      },
      redirectURL: headerOf(response?.headers, 'location'),
      ...common,
      _error: response ? undefined : (error ?? state),
    },
    cache: {},
    timings: { send: 0, wait, receive: durationMs - wait },
    serverIPAddress: server?.address,
    _record: place.file,
    _step: step,
  };
}

export const harOf = (captures: readonly Capture[]): object => ({
  log: { version: '1.2', creator: { name: 'probeseal', version: VERSION }, entries: captures.map(entryOf) },
});
