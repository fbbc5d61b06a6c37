// Tells an entry, a rubric or a file of conditions at a glance.

import { isRecord, parseJsonQuietly } from '../../schema/plain-data.ts';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import { TextFile } from '../../schema/text.ts';

/** YAML or JSON by its extension, or a file with none. */
export const isDocumentPath = (path: string): boolean => /\.(?:ya?ml|json)$|(?:^|\/)[^./]+$/i.test(path);

/** The top-level keys of YAML or JSON, at a glance: enough to tell what a file is, even one that does not parse. */
export function topKeys({ text }: TextFile): Set<string> {
  const json = parseJsonQuietly(text);
  if (isRecord(json)) return new Set(Object.keys(json));
  const key = /^\s*\{/.test(text) ? /([\w-]{1,40})["']?:/g : /^["']?([\w-]{1,40})["']? ?:/gm;
  return new Set(Array.from(text.matchAll(key), ([, name = '']) => name));
}

/** An API's answer may well hold a verdict and a score, but hardly these beside them. */
const TELLING_KEYS = ['rubric', 'dimensions', 'pass_when', 'reference_task', 'transcript'];
const USUAL_KEYS = ['slug', 'target', 'probe', 'verdict', 'blocker', 'score'];

export function looksLikeEntry(file: TextFile): boolean {
  const named = /(?:^|\/)(?:entries\/.*|entry)\.(?:ya?ml|json)$/i.test(file.path);
  if (!named && !(isDocumentPath(file.path) && /verdict|slug/.test(file.text))) return false;
  const keys = topKeys(file);
  // A JSON Schema for entries, or one of probeseal's own reports.
  if (keys.has('properties') || (keys.has('run') && !keys.has('slug'))) return false;
  const count = (names: string[]) => names.filter((name) => keys.has(name)).length;
  if (named) return keys.size > 0;
  return (
    (keys.has('verdict') || keys.has('slug')) && count(TELLING_KEYS) > 0 && count(TELLING_KEYS) + count(USUAL_KEYS) > 2
  );
}

/** A restatement is not the rubric, so one that lies in a run's folder is kept like any other file. */
export function looksLikeRubric(file: TextFile): boolean {
  const named = /(?:^|\/)rubrics?(?:[/._-].*)?\.(?:ya?ml|json)$/i.test(file.path);
  if (!named && !(isDocumentPath(file.path) && /rungs|ladder/.test(file.text))) return false;
  const keys = topKeys(file);
  if (['restates', 'properties', 'slug', 'verdict'].some((key) => keys.has(key))) return false;
  return named ? keys.size > 0 : ['dimensions', 'criteria', 'axes', 'ladders'].some((key) => keys.has(key));
}

/** A file that holds conditions and nothing else, for an index that cannot add them to its entries. */
export function looksLikeConditions(file: TextFile): boolean {
  if (!isDocumentPath(file.path) || !/because|pass_when/.test(file.text)) return false;
  const keys = [...topKeys(file)];
  return keys.length > 0 && keys.every((key) => key === 'because' || key === 'pass_when');
}

/** A published site's index.json, which pins transcripts and rubrics as an entry does. */
export function looksLikeSiteIndex({ path, bytes }: OutsideFile): boolean {
  const file = new TextFile(path, bytes);
  const keys = file.text.includes('"origin"') ? topKeys(file) : undefined;
  return ['origin', 'root', 'targets', 'runs'].every((key) => keys?.has(key));
}
