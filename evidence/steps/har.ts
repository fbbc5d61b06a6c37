// HTTP Archive 1.2, as browsers and proxies export it.

import { Body, decodeFile, passageOf, spanOf } from '../../schema/body.ts';
import { fromBase64, toUtf8 } from '../../schema/bytes.ts';
import { atPointer, isJsonArray, type Json, parseJson } from '../../schema/exact-json.ts';
import type { Exchange } from '../../schema/exchange.ts';
import { parseLabel, type StepName } from '../../schema/step-name.ts';
import type { Place, TextFile } from '../../schema/text.ts';
import { numberIn } from './curl.ts';
import { parseInstant } from './line.ts';

export const looksLikeHar = (start: string): boolean => /^\s*\{\s*"log"\s*:\s*\{/.test(start);

function textAt(json: Json, pointer: string): string | undefined {
  const value = atPointer(json, pointer);
  return typeof value === 'string' ? value : undefined;
}

function listAt(json: Json | undefined, pointer: string): readonly Json[] {
  const value = atPointer(json, pointer);
  return isJsonArray(value) ? value : [];
}

/** The body is a string inside the archive, so it has no place of its own but its entry's. */
class HarBody extends Body {
  override locate(): Place {
    return this.place;
  }
}

function bodyOf(entry: Json, place: Place): Body | undefined {
  const text = textAt(entry, '/response/content/text');
  if (text === undefined) return undefined;
  const bytes = textAt(entry, '/response/content/encoding') === 'base64' ? fromBase64(text) : toUtf8(text);
  const file = decodeFile({ path: place.file, bytes });
  return new HarBody({ passage: file && passageOf(file, 0), place });
}

/** Each entry, with the step that its `comment` names. Nothing if the file is no archive. */
export function readHar(file: TextFile): (Exchange & { step: StepName | undefined })[] | undefined {
  const entries = atPointer(parseJson(file.text)?.value, '/log/entries');
  if (!isJsonArray(entries)) return undefined;
  const responses = file.text.matchAll(/"response"\s{0,8}:/g);
  return entries
    .filter((entry) => atPointer(entry, '/response') !== undefined)
    .map((entry) => {
      const place = file.place(responses.next().value?.index ?? 0);
      const status = numberIn(atPointer(entry, '/response/status'));
      const comment = textAt(entry, '/comment') ?? '';
      return {
        origin: 'har',
        method: textAt(entry, '/request/method'),
        url: textAt(entry, '/request/url'),
        step: /^\S+$/.test(comment) ? parseLabel(comment) : undefined,
        command: `${textAt(entry, '/request/method') ?? 'GET'} ${textAt(entry, '/request/url') ?? ''}`,
        status: status && Math.max(status, 0),
        durationMs: numberIn(atPointer(entry, '/time')),
        at: parseInstant(textAt(entry, '/startedDateTime')),
        headers: listAt(entry, '/response/headers').map((header) => ({
          name: textAt(header, '/name')?.toLowerCase() ?? '',
          value: textAt(header, '/value') ?? '',
          place: spanOf(file, 0, file.text.length),
        })),
        body: bodyOf(entry, place),
        place,
      };
    });
}
