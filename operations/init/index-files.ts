// Finds the entries and rubrics of a repository, by the digests that tie them to its transcripts and by their names.
import { digestIn, type Transcript } from '../../evidence/guess/entry.ts';
import { best, namesIn, outline, trailOf } from '../../evidence/guess/outline.ts';
import type { Index, Probed } from '../../evidence/guess/profile.ts';
import { hasLadders } from '../../evidence/guess/rubric.ts';
import { digestOf, digestsIn } from '../../evidence/roles/pins.ts';
import { looksLikeTranscript, readTranscript } from '../../evidence/transcript/transcript.ts';
import { readDocument } from '../../rubric/document/document.ts';
import { TextFile } from '../../schema/text.ts';
import { documentsIn, proseIn, type Read } from './documents.ts';

interface Pinning {
  readonly file: Read;
  readonly sha256: string;
  readonly pins: readonly string[];
}

/**
 * The rubric of an entry that pins none with ladders. A digest that the entry calls its rubric's decides. Otherwise it is the
 * pinned document that shares the most names with the entry, since a raw response may be pinned too.
 */
function rubricAmong(pinned: readonly Read[], entry: Read): Read | undefined {
  const nodesOf = ({ path, bytes }: Read) => outline(readDocument(path, bytes).value);
  const nodes = nodesOf(entry);
  const called = nodes.flatMap((node) => (/\brubric\b/.test(trailOf(node)) && digestIn(node)) || []);
  const names = namesIn(nodes);
  return best(
    pinned.filter((file) => called.length === 0 || called.includes(digestOf(file) ?? '')),
    (file) => 1 + [...namesIn(nodesOf(file))].filter((name) => names.has(name)).length,
  );
}

/** By sha256. Adds to `pinned` the rubrics that they pin. */
function transcriptsIn(folder: string, pinned: Set<string>): Map<string, Transcript> {
  const transcripts = new Map<string, Transcript>();
  for (const file of proseIn(folder)) {
    const [sha256 = '', text] = [digestOf(file), new TextFile(file.path, file.bytes)];
    if (!pinned.has(sha256) && !looksLikeTranscript(text)) continue;
    const { header, rubricPins } = readTranscript(text);
    for (const { value } of rubricPins) pinned.add(value);
    const verdict = /\p{L}[\p{L}\d_-]*/u.exec(header.find(({ fact }) => fact === 'verdict')?.cell.plain ?? '')?.[0];
    transcripts.set(sha256, { path: file.path, sha256, verdict });
  }
  return transcripts;
}

/** A rubric shows two of three signs: it is pinned, it is called a rubric, and it has ladders. */
function isRubric({ file, sha256 }: Pinning, pinned: ReadonlySet<string>): boolean {
  const [isPinned, isCalled] = [pinned.has(sha256), /(?:^|\/)rubrics?[/._-]/i.test(file.path)];
  return (isPinned && isCalled) || ((isPinned || isCalled) && hasLadders(readDocument(file.path, file.bytes).value));
}

/** `isPinned` says whether any entry pins both a transcript and a rubric. */
export function indexIn(folder: string): Index & { readonly isPinned: boolean } {
  const documents = documentsIn(folder).map(
    (file): Pinning => ({ file, sha256: digestOf(file) ?? '', pins: [...digestsIn(file)] }),
  );
  const pinned = new Set(documents.flatMap(({ pins }) => pins));
  const transcripts = transcriptsIn(folder, pinned);
  const bySha256 = (some: readonly Pinning[]) => new Map(some.map(({ sha256, file }) => [sha256, file]));
  const rubrics = bySha256(documents.filter((document) => isRubric(document, pinned)));
  const pinsTranscript = ({ pins }: Pinning) => pins.some((pin) => transcripts.has(pin));
  const pinsRubric = ({ pins }: Pinning) => pins.some((pin) => rubrics.has(pin));

  const others = bySha256(documents.filter((document) => !pinsTranscript(document)));
  for (const entry of documents.filter(pinsTranscript)) {
    const choices = entry.pins.flatMap((pin) => others.get(pin) ?? []);
    const rubric = pinsRubric(entry) ? undefined : rubricAmong(choices, entry.file);
    if (rubric) rubrics.set(digestOf(rubric) ?? '', rubric);
  }
  const entries = documents.filter(({ sha256 }) => !rubrics.has(sha256));
  // Entries whose transcript was found go first, because a guess from them is more reliable.
  const probes: Probed[] = [
    ...entries.flatMap(({ file, pins }) =>
      pins.flatMap((pin) => transcripts.get(pin) ?? []).map((transcript) => ({ entry: file, transcript })),
    ),
    ...entries
      .filter((entry) => !pinsTranscript(entry) && (pinsRubric(entry) || entry.file.path.startsWith('entries/')))
      .map(({ file }) => ({ entry: file })),
  ];
  return { probes, rubrics, isPinned: entries.some((entry) => pinsTranscript(entry) && pinsRubric(entry)) };
}
