// Finds the entries of an index that pins nothing yet, and the digests that each must gain.
import { guessEntry } from '../../evidence/guess/entry.ts';
import { isText, namesIn, outline, partsOf } from '../../evidence/guess/outline.ts';
import { hasLadders } from '../../evidence/guess/rubric.ts';
import { type Scale, scaleOf } from '../../evidence/guess/scale.ts';
import { namedTogether, usageIn } from '../../evidence/guess/usage.ts';
import { digestOf, digestsIn } from '../../evidence/roles/pins.ts';
import { looksLikeTranscript } from '../../evidence/transcript/transcript.ts';
import { readDocument } from '../../rubric/document/document.ts';
import { TextFile } from '../../schema/text.ts';
import { documentsIn, proseIn, type Read } from './documents.ts';

/** A digest to add to an entry. `file` and `sha256` are null if no one file is clearly the entry's own. */
export interface Pin {
  readonly entry: string;
  readonly of: 'rubric' | 'transcript';
  readonly file: string | null;
  readonly sha256: string | null;
}

interface Parsed {
  readonly file: Read;
  readonly root: unknown;
}

interface Prose {
  readonly path: string;
  readonly sha256: string;
  /** Whether an audit knows it for a transcript without a pin. */
  readonly isEvident: boolean;
}

/** The one item with the highest score above 0. A tie gives none, since a wrong digest is worse than none. */
function clearBest<T>(items: readonly T[], score: (item: T) => number): T | undefined {
  const [first, second] = items.map((item) => ({ item, points: score(item) })).sort((a, b) => b.points - a.points);
  return first && first.points > (second?.points ?? 0) ? first.item : undefined;
}

/** A rubric may have a total too, but then it has ladders and no verdict. */
function statesAResult({ file, root }: Parsed): boolean {
  const { layout } = guessEntry(file.path, root, undefined, new Map());
  return !!layout.score && (!!layout.verdict || !hasLadders(root));
}

/** The file that the entry names, or else the one whose path has most in common with the entry's path and values. */
function transcriptOf({ file, root }: Parsed, prose: readonly Prose[]): Prose | undefined {
  const texts = outline(root).flatMap((node) => (isText(node) ? String(node.value) : []));
  const known = new Set([file.path, ...texts].flatMap(partsOf));
  return clearBest(prose, ({ path, isEvident }) => {
    const shared = partsOf(path).filter((part) => known.has(part)).length;
    return shared && shared + Number(isEvident) / 2;
  });
}

/** An entry states a score, and names most of the dimensions of some rubric. */
export function pinsToAdd(folder: string): Pin[] {
  const documents = documentsIn(folder).map((file) => ({ file, root: readDocument(file.path, file.bytes).value }));
  const results = new Set(documents.filter(statesAResult));
  const usage = usageIn(Array.from(results, ({ root }) => root));
  const rubrics = documents.flatMap((document) => {
    const { rubric }: Partial<Scale> = results.has(document) ? {} : scaleOf(document.file, usage);
    return rubric
      ? { ...document, dimensions: Object.keys(rubric.dimensions), names: namesIn(outline(document.root)) }
      : [];
  });
  const prose = Array.from(proseIn(folder), (file) => ({
    path: file.path,
    sha256: digestOf(file) ?? '',
    isEvident: looksLikeTranscript(new TextFile(file.path, file.bytes)),
  })).filter(({ path }) => !/(?:^|\/)readme\.\w+$/i.test(path));

  return [...results].flatMap((entry): Pin[] => {
    const own = usageIn([entry.root]);
    const fitting = rubrics.filter(({ dimensions }) => namedTogether(own, dimensions));
    if (fitting.length === 0) return [];
    const pins = digestsIn(entry.file);
    const rubric = clearBest(fitting, ({ names }) => [...names].filter((name) => own.words.has(name)).length)?.file;
    const transcript = transcriptOf(entry, prose);
    const needsRubric = !fitting.some(({ file }) => pins.has(digestOf(file) ?? ''));
    const needsTranscript =
      !prose.some(({ sha256 }) => pins.has(sha256)) && (needsRubric || transcript?.isEvident === false);
    const pin = (of: Pin['of'], path?: string, sha256?: string): Pin => ({
      entry: entry.file.path,
      of,
      file: path ?? null,
      sha256: sha256 ?? null,
    });
    return [
      ...(needsRubric ? [pin('rubric', rubric?.path, digestOf(rubric))] : []),
      ...(needsTranscript ? [pin('transcript', transcript?.path, transcript?.sha256)] : []),
    ];
  });
}
