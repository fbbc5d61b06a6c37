// Whether a file is a body and nothing else. The rules err towards "no": such a file is then left to a fuller reader.

import { decodeFile } from '../../../schema/body.ts';
import type { StoredFile } from '../../../schema/sealed-run.ts';

/** How many bytes at each end of a file are looked at. It is even, so that UTF-16 is cut between characters. */
const GLANCE = 2048;

const AT_THE_START = [
  // A head, or a command.
  /^\s*(?:HTTP\/\d|\$ )/i,
  // `-v`, `--trace` and the progress meter, perhaps after a time and `--trace-ids`.
  /^(?:[\d:.]{15} )?(?:\[[\dx]+-[\dx]+\] )?(?:\* +(?:Trying|Host|Connected|Established|Uses proxy|processing:|\[[A-Z-]+\]) |> [A-Z]+ \S+ HTTP\/|< HTTP\/|== Info: |=> Send |<= Recv )|^ +% Total /m,
  // `-w '%{header_json}'`, a HAR file, and an agent's log.
  /"content-(?:type|length)": ?\[|^\s*\{\s*"log"\s*:\s*\{|^\{.*"(?:sessionId|session_id|leafUuid|messageId|session_meta|thread\.started)".*\n\{/,
];
/** A step line, `-w '%{json}'`, and curl's complaints. */
const AT_EITHER_END = /(?<![a-z.?&/-])(?:http(?:_code)?=\d{3}|exit(?:_code)?=-?\d)|"curl_version"|^curl: \(\d+\) /im;

/** A file that is binary, or whose bytes are not at hand, is bare. */
export function isBare({ path, bytes }: Pick<StoredFile, 'path' | 'bytes'>): boolean {
  const start = bytes && decodeFile({ path, bytes: bytes.subarray(0, GLANCE) })?.text;
  if (!bytes || start === undefined) return true;
  const end = bytes.length > GLANCE ? decodeFile({ path, bytes: bytes.subarray(-GLANCE) })?.text : undefined;
  return !AT_THE_START.some((sign) => sign.test(start)) && !AT_EITHER_END.test(`${start}\n${end ?? ''}`);
}
