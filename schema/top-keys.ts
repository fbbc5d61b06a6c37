import { isRecord, parseJsonQuietly } from './plain-data.ts';
import type { TextFile } from './text.ts';

/** YAML or JSON by its extension, or a file with none. */
export const isDocumentPath = (path: string): boolean => /\.(?:ya?ml|json)$|(?:^|\/)[^./]+$/i.test(path);

/** The top-level keys of YAML or JSON, at a glance: enough to tell what a file is, even one that does not parse. */
export function topKeys({ text }: TextFile): Set<string> {
  const json = parseJsonQuietly(text);
  if (isRecord(json)) return new Set(Object.keys(json));
  const key = /^\s*\{/.test(text) ? /([\w-]{1,40})["']?:/g : /^["']?([\w-]{1,40})["']? ?:/gm;
  return new Set(Array.from(text.matchAll(key), ([, name = '']) => name));
}
