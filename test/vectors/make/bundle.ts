// Writes a bundle with the product's own encoders, but with no check, so that any part of it can be made wrong.
import { concat } from '../../../schema/bytes.ts';
import { encodeCbor } from '../../../schema/cbor.ts';
import { cidOf, runIdOf } from '../../../schema/cid.ts';
import { purgedDigests } from '../../../schema/log-entry.ts';
import { compareText } from '../../../schema/paths.ts';
import { encodeFrame, encodeHeader } from '../../../store/bundle/car.ts';
import { encodeRoot } from '../../../store/bundle/root.ts';
import { sha256 } from '../../support/runs.ts';

const ROLES = [
  [/^transcript\./, 'transcript'],
  [/^entries\//, 'entry'],
  [/^rubric\./, 'rubric'],
  [/^probeseal\.yaml$/, 'profile'],
  [/^conditions\./, 'conditions'],
  [/^(?:retry\/)?\d\d-/, 'step'],
];
const roleOf = (path) => ROLES.find(([pattern]) => pattern.test(path))?.[1] ?? 'other';
const same = (value) => value;

/** A file's entry in a manifest, where each of `words` is a mask for 20 bytes. */
export function describe(data, words = []) {
  const bytes = Buffer.from(data);
  const masks = words.map((word) => ({
    offset: bytes.indexOf(word),
    length: Buffer.byteLength(word),
    replaces: 20,
    rule: 'named-value',
  }));
  const size = masks.reduce((sum, { length, replaces }) => sum + replaces - length, bytes.length);
  return { size: bytes.length, ...(masks.length > 0 && { masks, original: { size } }) };
}

/** A run of these files, by path. `masked` gives the words to mark as masks in each, and `withheld` the paths to leave out. */
export function seal(files, { format = 2, masked = {}, withheld = [], manifest = same } = {}) {
  const listed = Object.entries(files)
    .filter(([, data]) => data !== undefined)
    .sort(([a], [b]) => compareText(a, b))
    .map(([path, data]) => ({ path, role: roleOf(path), sha256: sha256(data), ...describe(data, masked[path]) }));
  const stored = listed.filter(({ path }) => !withheld.includes(path));
  const manifestBytes = encodeCbor(
    manifest({
      version: format,
      ...(format > 1 && { secretRules: 2 }),
      files: stored,
      withheld: listed
        .filter(({ path }) => withheld.includes(path))
        .map(({ path, role, size }) => ({ path, role, reason: 'secret', original: { size } })),
      excludes: [],
      waivers: [],
    }),
  );
  const objects = new Map(stored.map(({ path, sha256 }) => [sha256, Buffer.from(files[path])]));
  return {
    ...{ origin: 'bundle', id: runIdOf(manifestBytes), manifestBytes, attachments: { corrections: [] }, faults: [] },
    ...{ format, objects, readUnverified: ({ sha256 }) => [objects.get(sha256)] },
  };
}

/** `root` rewrites the root, `blocks` the list of `[cid, bytes]` after it, and `bytes` the whole. */
export function bundleOf(run, { root = same, blocks = same, bytes = same } = {}) {
  const { signature, proof, timestamps = [], cosignatures, corrections } = run.attachments;
  const block = (codec) => (data) => data && [cidOf(codec, data), data];
  const [record, object] = [block('dag-cbor'), block('raw')];
  const purged = purgedDigests(corrections);
  const parts = {
    manifest: record(run.manifestBytes),
    signature: object(signature),
    proof: record(proof),
    timestamps: timestamps.map(record),
    cosignatures: object(cosignatures),
    files: [...run.objects].filter(([digest]) => !purged.has(digest)).map(([, data]) => object(data)),
  };
  const isList = (key) => key === 'timestamps' || key === 'files';
  const links = Object.entries(parts).map(([key, part]) => [key, isList(key) ? part.map(([cid]) => cid) : part?.[0]]);
  const first = record(encodeRoot(root({ version: run.format, corrections, ...Object.fromEntries(links) })));
  const rest = Object.entries(parts).flatMap(([key, part]) => (isList(key) ? part : part ? [part] : []));
  const frames = [first, ...blocks(rest)].flatMap(([cid, data]) => [encodeFrame(cid, data.length), data]);
  return bytes(Buffer.from(concat([encodeHeader(first[0]), ...frames])));
}
