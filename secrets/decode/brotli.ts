import { cued } from '../cues.ts';
import { SAYS_BROTLI } from '../packed/brotli.ts';
import { packedBodyIn } from '../packed/container.ts';
import { matchesOf } from '../patterns.ts';
import type { Layer } from './layer.ts';
import { payloadAt } from './payloads.ts';

/** Base64 or hex, under one of the names that recorders give to a body. */
const WRITTEN_BODY = /(?:!!binary|body|text|string|response|content|data)[\s"'|:>[-]{1,80}(?=([A-Za-z\d+/]{16,}))/gi;

const headersIn = cued(['content-encoding'], new RegExp(SAYS_BROTLI, 'iy'));

/** The bodies in a text that its headers may mean by `Content-Encoding: br`, as bytes. */
export const writtenBodies = (layer: Layer): Layer[] =>
  headersIn(layer.text).length > 0
    ? matchesOf(WRITTEN_BODY, layer.text).map(({ index, 0: lead, 1: run = '' }) =>
        payloadAt(layer, index + lead.length, index + lead.length + run.length),
      )
    : [];

/** Where brotli may start in a whole file: after its headers or, since they may be in another file, if it is no text. */
export const brotliStartIn = (text: string): number | undefined =>
  packedBodyIn(text) ?? (/[^\t\n\r -~]/.test(text.slice(0, 4)) ? 0 : undefined);
