// A file's bytes as a command's result.
import { type Content, collect, equalBytes, fromUtf8, toBase64, toUtf8 } from '../schema/bytes.ts';
import { enforceSize } from '../schema/limits.ts';
import { TextFile } from '../schema/text.ts';
import { printBytes, printLines } from './output.ts';
import { stdout } from './streams.ts';

function hold(path: string, content: Content): Promise<Uint8Array> {
  enforceSize('heldFileBytes', content.size, path, 'Send it to a file or a pipe, without --json.');
  return collect(content.chunks());
}

export async function contentJson(path: string, content: Content): Promise<{ encoding: string; content: string }> {
  const bytes = await hold(path, content);
  const text = fromUtf8(bytes);
  return equalBytes(toUtf8(text), bytes)
    ? { encoding: 'utf-8', content: text }
    : { encoding: 'base64', content: toBase64(bytes) };
}

/** A pipe gets the exact bytes, and a terminal gets them as harmless text. */
export async function printContent(path: string, content: Content): Promise<void> {
  if (!stdout.isTTY) return printBytes(content.chunks());
  const { text } = new TextFile(path, await hold(path, content));
  printLines(text.replace(/\n$/, '').replaceAll('\t', '    ').split('\n'));
}
