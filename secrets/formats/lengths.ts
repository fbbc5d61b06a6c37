import { anyOf } from '../patterns.ts';

/** Formats that read as text, and state the length of each part before it. */
const STATES_LENGTHS = anyOf(
  '',
  // Protocol buffers, MessagePack, gRPC, pickles and the like write small lengths as control characters.
  /[\0-\x06\x0e-\x1a\x1c-\x1f]/,
  /^WARC\/1\./,
  // Netstrings as mitmproxy saves flows, bencode, PHP's serialize and the Redis protocol.
  /^\d{2,9}:\d{1,9}:[a-z_]+[;,]|^[dl]\d{1,9}:[\w ]|^[aOs]:\d{1,9}:[{"]|^\*\d{1,9}\r\n\$\d{1,9}\r\n/,
  // Git's packet lines.
  /^00[\da-f]{2}# service=/,
);

const LAST_HTTP_CHUNK = '\r\n0\r\n\r\n';

/** Whether a mask of another length would put the rest of the file out of step. */
export const statesLengths = (text: string): boolean =>
  STATES_LENGTHS.test(text.slice(0, 1024)) || text.endsWith(LAST_HTTP_CHUNK);
