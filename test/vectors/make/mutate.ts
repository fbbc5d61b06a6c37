// Seeded changes to a vector, on which two verifiers must still agree.
import { decodeManifest } from '../../../schema/manifest.ts';
import { parseJsonQuietly } from '../../../schema/plain-data.ts';
import { readBundle, slicesOf } from '../../../store/bundle/read.ts';
import { sha256 } from '../../support/runs.ts';
import { bundleOf, seal } from './bundle.ts';

const SCALARS = [
  null,
  true,
  false,
  0,
  10,
  20,
  -4,
  200,
  1.5,
  '',
  '10',
  'none',
  'TODO',
  'active',
  'blocked',
  'Open_SDK',
  '/state',
  '02',
];

/** Every `[parent, key]` in a value. */
const placesIn = (value) =>
  typeof value === 'object' && value
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

function changeValue(value, { pick }) {
  const places = placesIn(value);
  const [[parent, key], [donor, from]] = [pick(places), pick(places)];
  const copy = structuredClone(donor[from]);
  pick([
    () => (Array.isArray(parent) ? parent.splice(Number(key), 1) : Reflect.deleteProperty(parent, key)),
    () => Reflect.set(parent, key, pick(SCALARS)),
    () => Reflect.set(parent, key, copy),
    () => Reflect.set(parent, key, [parent[key]]),
    () => Reflect.set(parent, Array.isArray(parent) ? parent.length : from, copy),
  ])();
  return JSON.stringify(value);
}

function changeText(text, { pick }) {
  const pieces = text.split(/(?<=[\n ,=>])/);
  const at = pick(pieces.map((_, index) => index));
  return pieces.with(at, pick(['', pick(pieces), pieces[at].toUpperCase(), `${pieces[at]}\n`])).join('');
}

/** Changes a file or two and seals the run again, with no signature, and with the rubric pinned again as a careful liar would. */
function reseal(bytes, random) {
  const source = readBundle(slicesOf(bytes), 'vector.car');
  const { manifest } = decodeManifest(source.manifestBytes);
  const textOf = (file) => Buffer.concat([...(source.readUnverified(file) ?? [])]).toString();
  const files = Object.fromEntries(manifest.files.map((file) => [file.path, textOf(file)]));
  const masked = {};
  // Where YAML breaks is for its parser to say, so only JSON documents are changed.
  const isOpen = ({ path, role }) =>
    ['step', 'other'].includes(role) || placesIn(parseJsonQuietly(files[path])).length > 0;
  const open = manifest.files
    .filter(isOpen)
    .flatMap((file) => (['step', 'other'].includes(file.role) ? [file] : [file, file, file]));
  for (const { path, role } of open.length > 0 ? new Set([random.pick(open), random.pick(open)]) : []) {
    const [before, kind] = [files[path], random.pick(['change', 'change', 'change', 'change', 'remove', 'mask'])];
    const value = parseJsonQuietly(before);
    if (kind === 'remove') files[path] = undefined;
    else if (kind === 'mask' && ['step', 'other'].includes(role))
      masked[path] = [random.pick(before.match(/\w+/g) ?? [''])];
    else files[path] = placesIn(value).length > 0 ? changeValue(value, random) : changeText(before, random);
    for (const entry of role === 'rubric' && files[path]
      ? manifest.files.filter((file) => file.role === 'entry')
      : []) {
      files[entry.path] = files[entry.path]?.replaceAll(sha256(before), sha256(files[path]));
    }
  }
  return bundleOf(seal(files, { format: manifest.version, masked }));
}

/** `bytes` must be a bundle that is not refused. */
export function mutate(bytes, random) {
  const at = random.pick([...bytes.keys()]);
  return random.pick([
    () => Buffer.from(bytes).fill(bytes[at] ^ (1 << (at % 8)), at, at + 1),
    () => bytes.subarray(0, at),
    ...Array(8).fill(() => reseal(bytes, random)),
  ])();
}
