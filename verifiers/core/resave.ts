import { platform } from '#platform';
import { toUtf8 } from '../../schema/bytes.ts';
import { TextFile } from '../../schema/text.ts';

export const RESTORE_AS_SAVED =
  'The text is the same. Restore the file as it was first saved; in git, mark it "-text" in .gitattributes.';

const PIECE = 2 ** 16;

/** In pieces that end at a line's end, since replacing millions of line ends at once takes hundreds of megabytes. */
function digestAsSaved(text: string, marked: boolean, crlf: boolean): string {
  const hasher = platform.createSha256();
  if (marked) hasher.update(toUtf8('\ufeff'));
  for (let from = 0; from < text.length; ) {
    const to = text.indexOf('\n', from + PIECE) + 1 || text.length;
    const piece = text.slice(from, to);
    hasher.update(toUtf8(crlf ? piece.split('\n').join('\r\n') : piece));
    from = to;
  }
  return hasher.hex();
}

/** If `bytes` differ from the file with this digest only in how the text was saved, says how. */
export function explainResave(bytes: Uint8Array, sha256: string): string | undefined {
  const { text, encoding } = new TextFile('', bytes);
  const crlf = bytes.includes(13);
  const marked = bytes[0] === 0xef;
  const endings = [text, `${text}\n`, text.replace(/\n$/, '')];
  for (const wasCrlf of [crlf, !crlf]) {
    for (const wasMarked of [false, true]) {
      for (const body of endings) {
        if (digestAsSaved(body, wasMarked, wasCrlf) !== sha256) continue;
        const changes = [
          wasCrlf !== crlf && `its line ends were converted to ${crlf ? 'CRLF' : 'LF'}`,
          encoding !== 'utf-8' && `it was saved again as ${encoding.toUpperCase()}`,
          encoding === 'utf-8' && wasMarked !== marked && `a byte order mark was ${marked ? 'added' : 'removed'}`,
          body !== text && `a final line end was ${body.length < text.length ? 'added' : 'removed'}`,
        ];
        return changes.filter(Boolean).join(', and ') || 'some of its line ends were converted';
      }
    }
  }
  return undefined;
}
