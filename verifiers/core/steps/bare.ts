// Whether a file is a body and nothing else. The rules err towards "no": such a file is then left to a fuller reader.

import { decodeFile } from '../../../schema/body.ts';
import { concat } from '../../../schema/bytes.ts';
import type { StoredFile } from '../../../schema/sealed-run.ts';
import { parseStepName } from '../../../schema/step-name.ts';

/** How many bytes at each end of a file are looked at. It is even, so that UTF-16 is cut between characters. */
const GLANCE = 2048;

const AT_THE_START = [
  // A head, or a command.
  /^\s*(?:HTTP\/\d|\$ )/i,
  // `-v`, `--trace` and the progress meter, perhaps after a time and `--trace-ids`.
  /^(?:[\d:.]{15} )?(?:\[[\dx]+-[\dx]+\] )?(?:\* +(?:Trying|Host|Connected|Established|Uses proxy|processing:|\[[A-Z-]+\]) |> [A-Z]+ \S+ HTTP\/|< HTTP\/|== Info: |=> Send |<= Recv )| % Total {4}% Received /m,
  // `-w '%{header_json}'`.
  /"content-(?:type|length)": ?\[/,
];
/** A step line, `-w '%{json}'`, and curl's complaints. */
const AT_EITHER_END = /(?<![a-z.?&/-])(?:http(?:_code)?=\d{3}|exit(?:_code)?=-?\d)|"curl_version"|^curl: \(\d+\) /im;

/** What the first records of Claude Code and Codex have. */
const AGENT_MARK =
  /"(?:parentUuid|leafUuid)":|"record_type": ?"state"|"type": ?"system",\s*"subtype"|"type": ?"(?:user|assistant)",.*"message": ?\{|"type": ?"(?:session_meta|response_item|event_msg|turn_context|thread\.started|session\.created|queue-operation|file-history-snapshot|permission-mode)"/;

type Bytes = Pick<StoredFile, 'path' | 'bytes'>;

const startOf = ({ path, bytes }: Bytes): string | undefined =>
  decodeFile({ path, bytes: bytes?.subarray(0, GLANCE) })?.text;

export const opensHar = (file: Bytes, start = startOf(file)): boolean =>
  /\.har$/i.test(file.path) || /^\s*\{\s*"log"\s*:\s*\{/.test(start ?? '');

/** Of such a file, only the bodies of its exchanges are evidence. */
export function isAgentLog(file: Bytes): boolean {
  const isNamed = /\.jsonl$/i.test(file.path);
  // A service's answer may have such keys too.
  if (!isNamed && parseStepName(file.path)) return false;
  const start = startOf(file) ?? '';
  return (isNamed || /^[\s[]*\{\s*"/.test(start)) && AGENT_MARK.test(start);
}

/** A file that is binary, or whose bytes are not at hand, is bare. */
export function isBare(file: Bytes): boolean {
  const [start, { path, bytes }] = [startOf(file), file];
  if (!bytes || start === undefined) return true;
  if (opensHar(file, start) || isAgentLog(file) || AT_THE_START.some((sign) => sign.test(start))) return false;
  // Without its byte order mark, the end of a file in UTF-16 could not be read.
  const end = bytes.length > GLANCE + 2 ? concat([bytes.subarray(0, 2), bytes.subarray(-GLANCE)]) : bytes;
  return !AT_EITHER_END.test(`${start}\n${decodeFile({ path, bytes: end })?.text ?? ''}`);
}
