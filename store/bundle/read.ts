import { platform } from '#platform';
import type { RunSource } from '../../evidence/source.ts';
import { contentOf } from '../../schema/bytes.ts';
import { type CID, codecOf, digestOf } from '../../schema/cid.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { enforceSize } from '../../schema/limits.ts';
import { leafText } from '../../schema/log-entry.ts';
import { decodeManifest } from '../../schema/manifest.ts';
import { REORDERED } from '../../schema/sealed-run.ts';
import { plural } from '../../schema/words.ts';
import { GET_A_COPY, readHeader, readSection, type Section, type Slices } from './car.ts';
import { bundledFiles, decodeRoot, linksOf, type Root } from './root.ts';

/** A bundle that is already in memory, as in a browser. */
export const slicesOf = (bytes: Uint8Array): Slices => ({
  size: bytes.length,
  read: (offset, length) => bytes.subarray(offset, offset + length),
  content: (offset, length) => contentOf(bytes.subarray(offset, offset + length)),
});

const damaged = (name: string, cause: string): ProbesealError =>
  new ProbesealError('damaged', `${name} is damaged: ${cause}`, { file: name, hint: GET_A_COPY });

/** A small block's bytes, if they hash to its CID. */
function readRecord(file: Slices, section: Section, what: string, limit: 'recordBytes' | 'manifestBytes') {
  enforceSize(limit, section.size, what, GET_A_COPY);
  const bytes = file.read(section.offset, section.size);
  return platform.sha256Hex(bytes) === digestOf(section.cid) ? bytes : undefined;
}

function readRoot(file: Slices, name: string): { root: Root; end: number } {
  const header = readHeader(file, name);
  const section = readSection(file, header.end);
  if (typeof section === 'string') throw damaged(name, section);
  if (!section.cid.equals(header.root)) throw damaged(name, 'its first block is not its root');
  const bytes = readRecord(file, section, `the root of ${name}`, 'recordBytes');
  if (!bytes) throw damaged(name, 'its root does not match its digest');
  const root = codecOf(section.cid) === 'dag-cbor' ? decodeRoot(bytes, name) : undefined;
  if (!root) {
    throw new ProbesealError('invalid', `${name} is a CAR file, but its root is not that of a probeseal bundle`, {
      file: name,
      hint: GET_A_COPY,
    });
  }
  return { root, end: section.offset + section.size };
}

/** Walks the frames, which must be the root's links, in order, and nothing more. Sections are keyed by digest. */
function readSections(file: Slices, start: number, links: readonly CID[], faults: string[]) {
  const found: Section[] = [];
  let offset = start;
  while (found.length < links.length) {
    const section =
      offset < file.size ? readSection(file, offset) : `it ends ${plural(links.length - found.length, 'block')} early`;
    if (typeof section === 'string') {
      faults.push(section);
      break;
    }
    found.push(section);
    offset = section.offset + section.size;
  }
  if (found.length === links.length && offset < file.size)
    faults.push(`it has ${plural(file.size - offset, 'surplus byte')} after its last block`);

  const stray = found.findIndex(({ cid }, index) => !cid.equals(links[index]));
  const sorted = (cids: readonly CID[]) => cids.map(String).sort().join();
  const isReordered = stray >= 0 && sorted(found.map(({ cid }) => cid)) === sorted(links);
  if (stray >= 0 && !isReordered) {
    const before = found[stray - 1];
    faults.unshift(
      `the block at byte ${before ? before.offset + before.size : start} is not the one that the root lists there`,
    );
  }
  return { sections: new Map(found.map((section) => [digestOf(section.cid), section])), isReordered };
}

/** Whether the root lists exactly the run's files, and corrections that concern this run, each once. */
function* rootFaults(root: Root, manifestBytes: Uint8Array): Generator<string> {
  const { manifest, faults } = decodeManifest(manifestBytes);
  if (faults.length > 0) return;
  if (root.version !== manifest.version) yield 'its root and its manifest are in different formats';
  const expected = bundledFiles(manifest, root.corrections).map(({ sha256 }) => sha256);
  if (expected.join() !== root.files.map(digestOf).join()) yield 'its root does not list the files of its manifest';
  const digests = new Set(manifest.files.map(({ sha256 }) => sha256));
  const concerns = root.corrections.every((entry) =>
    entry.kind === 'purge' ? digests.has(entry.sha256) : entry.run === root.manifest.toString(),
  );
  if (!concerns) yield 'it carries a correction of another run';
  const leaves = new Set(root.corrections.map(leafText));
  if (leaves.size < root.corrections.length) yield 'it carries a correction twice';
}

/**
 * Opens a bundle without holding its files. It throws only if the root or the manifest cannot be read. Other damage is
 * listed in `faults`, or shows when a file is hashed. So a change to any byte is noticed.
 */
export function readBundle(file: Slices, name: string): RunSource {
  const { root, end } = readRoot(file, name);
  const faults: string[] = [];
  const { sections, isReordered } = readSections(file, end, linksOf(root), faults);

  const record = (cid: CID | undefined, what: string, limit: 'recordBytes' | 'manifestBytes') => {
    const section = cid && sections.get(digestOf(cid));
    const bytes = section && readRecord(file, section, `the ${what} in ${name}`, limit);
    if (cid && !bytes) faults.push(`its ${what} ${section ? 'does not match its digest' : 'is missing'}`);
    return bytes;
  };
  const manifestBytes = record(root.manifest, 'manifest', 'manifestBytes');
  if (!manifestBytes) throw damaged(name, faults.join('; '));
  const signature = record(root.signature, 'signature', 'recordBytes');
  const proof = record(root.proof, 'proof', 'recordBytes');
  const timestamps = root.timestamps.flatMap((cid) => record(cid, 'timestamp', 'recordBytes') ?? []);
  const cosignatures = record(root.cosignatures, 'block of cosignatures', 'recordBytes');
  faults.push(...rootFaults(root, manifestBytes));

  return {
    origin: 'bundle',
    id: root.manifest.toString(),
    manifestBytes,
    attachments: {
      ...(signature && { signature }),
      ...(proof && { proof }),
      ...(timestamps.length > 0 && { timestamps }),
      ...(cosignatures && { cosignatures }),
      corrections: root.corrections,
    },
    faults: [...faults.map((fault) => `the bundle is damaged: ${fault}`), ...(isReordered ? [REORDERED] : [])],
    readUnverified({ sha256 }) {
      const section = sections.get(sha256);
      return section && file.content(section.offset, section.size).chunks();
    },
  };
}
