// Finds the entries and rubrics of a repository, by the digests that tie them to its transcripts and by their names.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { digestIn } from '../../evidence/guess/entry.ts';
import { best, namesIn, outline, trailOf } from '../../evidence/guess/outline.ts';
import type { Index, Probed } from '../../evidence/guess/profile.ts';
import { guessRubric } from '../../evidence/guess/rubric.ts';
import type { Candidate } from '../../evidence/roles/candidate.ts';
import { looksLikeSiteIndex } from '../../evidence/roles/documents.ts';
import { digestOf, digestsIn } from '../../evidence/roles/pins.ts';
import { looksLikeTranscript, readTranscript } from '../../evidence/transcript/transcript.ts';
import { readDocument } from '../../rubric/document/document.ts';
import { PROFILE_NAME } from '../../rubric/profile/profile.ts';
import { LIMITS } from '../../schema/limits.ts';
import { parseStepName } from '../../schema/step-name.ts';
import { TextFile } from '../../schema/text.ts';
import { isYamlOrJson } from '../../store/folder/neighbours.ts';
import { walk } from '../../store/folder/walk.ts';
import { readNamedFile } from '../../store/system/disk.ts';

type Read = Candidate & { readonly bytes: Uint8Array };

const isProse = (path: string): boolean => /\.(?:md|markdown|mdx|txt)$/i.test(path);

function* filesOf(
  folder: string,
  wanted: (path: string) => boolean,
  limit: 'documentBytes' | 'transcriptBytes',
): Generator<Read> {
  for (const { path, skipped } of walk(folder)) {
    if (skipped || !wanted(path) || statSync(join(folder, path)).size > LIMITS[limit]) continue;
    const { bytes } = readNamedFile(join(folder, path), limit);
    yield { path, bytes, head: bytes, size: bytes.length };
  }
}

const hasLadders = ({ path, bytes }: Read): boolean =>
  guessRubric(readDocument(path, bytes).value, new Set(), new Set()).layout['rungs.points'] !== undefined;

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

export function indexIn(folder: string): Index {
  const isDocument = (path: string) =>
    isYamlOrJson(path) &&
    path !== PROFILE_NAME &&
    !/(?:^|\/)(?:\.|capture\/)|\.schema\.json$/.test(path) &&
    !parseStepName(path);
  const documents = Array.from(filesOf(folder, isDocument, 'documentBytes'), (file) => ({
    file,
    pins: digestsIn(file),
  })).filter(({ file }) => !looksLikeSiteIndex(file));
  const pinned = new Set(documents.flatMap(({ pins }) => [...pins]));
  const transcripts = new Map<string, Probed['transcript']>();
  for (const file of filesOf(folder, isProse, 'transcriptBytes')) {
    const [sha256 = '', text] = [digestOf(file), new TextFile(file.path, file.bytes)];
    if (!pinned.has(sha256) && !looksLikeTranscript(text)) continue;
    const { header, rubricPins } = readTranscript(text);
    for (const { value } of rubricPins) pinned.add(value);
    transcripts.set(sha256, {
      sha256,
      verdict: /[\p{L}][\p{L}\d_-]*/u.exec(header.find(({ fact }) => fact === 'verdict')?.cell.plain ?? '')?.[0],
    });
  }

  const isCalledRubric = (path: string) => /(?:^|\/)rubrics?[/._-]/i.test(path);
  const rubrics = documents
    .map(({ file }) => file)
    .filter(
      (file) =>
        (pinned.has(digestOf(file) ?? '') || isCalledRubric(file.path)) &&
        (hasLadders(file) || (isCalledRubric(file.path) && pinned.has(digestOf(file) ?? ''))),
    );
  const digests = new Map(rubrics.map((file) => [digestOf(file) ?? '', file]));
  const entries = new Set(documents.filter(({ pins }) => [...pins].some((pin) => transcripts.has(pin))));
  const others = new Map(
    documents.filter((document) => !entries.has(document)).map(({ file }) => [digestOf(file), file]),
  );
  for (const { file: entry, pins } of entries) {
    if ([...pins].some((pin) => digests.has(pin))) continue;
    const rubric = rubricAmong(
      [...pins].flatMap((pin) => others.get(pin) ?? []),
      entry,
    );
    if (rubric) digests.set(digestOf(rubric) ?? '', rubric);
  }
  const probes = documents.flatMap(({ file: entry, pins }): Probed[] => {
    const own = [...pins].flatMap((pin) => transcripts.get(pin) ?? []);
    const isEntry = [...pins].some((pin) => digests.has(pin)) || /^entries\//.test(entry.path);
    return digests.has(digestOf(entry) ?? '')
      ? []
      : own.length > 0
        ? own.map((transcript) => ({ entry, transcript }))
        : isEntry
          ? [{ entry }]
          : [];
  });
  // Entries whose transcript was found go first, because a guess from them is more reliable.
  const sure = probes.filter(({ transcript }) => transcript);
  return { probes: [...sure, ...probes.filter(({ transcript }) => !transcript)], rubrics: digests };
}
