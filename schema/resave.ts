import { platform } from '#platform';
import { toUtf8 } from './bytes.ts';
import { TextFile } from './text.ts';

/** If `bytes` differ from the file with this digest only in how the text was saved, says how. */
export function explainResave(bytes: Uint8Array, sha256: string): string | undefined {
  const { text, encoding } = new TextFile('', bytes);
  const crlf = bytes.includes(13);
  const marked = bytes[0] === 0xef;
  const endings = [text, `${text}\n`, text.replace(/\n$/, '')];
  for (const wasCrlf of [crlf, !crlf]) {
    for (const wasMarked of [false, true]) {
      for (const body of endings) {
        const saved = (wasMarked ? '\ufeff' : '') + (wasCrlf ? body.replaceAll('\n', '\r\n') : body);
        if (platform.sha256Hex(toUtf8(saved)) !== sha256) continue;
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
