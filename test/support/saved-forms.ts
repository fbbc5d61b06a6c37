// The ways in which people and their tools save an honest run. None changes what the run says.
import { parse } from 'yaml';
import { ENTRY, sha256 } from './runs.ts';

const TRANSCRIPT = 'transcript.md';
const RUBRIC_PATH = 'rubric/v1.0.json';
const DIGEST = /\b[\da-f]{64}\b/g;
const isStep = (path) => /^\d\d/.test(path);

const inFiles = (wanted, change) => (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, wanted(path) ? change(text) : text]));
const inFile = (name, change) => inFiles((path) => path === name, change);
const inTranscript = (pattern, to) => inFile(TRANSCRIPT, (text) => text.replace(pattern, to));
const renamed = (rename) => (files) =>
  Object.fromEntries(Object.entries(files).map(([path, data]) => [rename(path), data]));

function withOffset(instant, minutes) {
  const local = new Date(Date.parse(instant) + minutes * 60_000).toISOString().slice(0, 19);
  return `${local}${minutes < 0 ? '-' : '+'}${new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16)}`;
}

/** Changes to the words, in an order in which they can be combined. */
const WORDINGS = {
  'pretty-printed quotes': inTranscript(/^\{"status".*\}$/gm, (body) => JSON.stringify(JSON.parse(body), null, 2)),
  'elided quotes': inTranscript(/"requestId": ?"[^"]*"/g, '…'),
  'three dots': inTranscript(/…/g, '...'),
  'bodies in their own fences': inTranscript(/(size=\d+)\n(?=\{)/g, '$1\n```\n\nResponse body:\n\n```json\n'),
  'times with offsets': inTranscript(/(?<=\| )\d{4}-\S+Z/g, (instant) => withOffset(instant, 330)),
  'times west of Greenwich': inTranscript(/(?<=\| )\d{4}-\S+Z/g, (instant) => withOffset(instant, -480)),
  'ASCII arrows': inTranscript(/→/g, '->'),
  'upper-case labels': inTranscript(/^\| [A-Za-z ]+ \|/gm, (label) => label.toUpperCase()),
  'title-case headings': inTranscript(/^#+ \S+ [A-Za-z ]+/gm, (words) =>
    words.replace(/ [a-z]/g, (c) => c.toUpperCase()),
  ),
  'bold cells': inTranscript(
    /^\| ([A-Za-z ]+) \| (?:(\d+) \|)?/gm,
    (_, label, n) => `| **${label}** | ${n ? `**${n}** |` : ''}`,
  ),
  'padded cells': inTranscript(/^\|.*/gm, (row) => row.replaceAll('---', ' :------ ').replaceAll(' | ', '     |  ')),
  'tilde fences': inTranscript(/```/g, '~~~'),
  'trailing spaces': inTranscript(/(?<=[^\n])\n/g, '  \n'),
  'front matter': inTranscript(/^/, '---\ntitle: A probe\ndraft: false\n---\n\n'),
  flattened: inTranscript(/\s+/g, ' '),
  'YAML comments': inFile(ENTRY, (text) => `# verdict: none yet\n---\n${text.replaceAll('\n', ' # score: 100\n')}`),
  'a JSON entry': inFile(ENTRY, (text) => JSON.stringify(parse(text), null, 1)),
  'pretty-printed bodies': inFiles(
    (path) => isStep(path) && path.endsWith('.json'),
    (text) => `${JSON.stringify(JSON.parse(text), null, 2)}\n`,
  ),
};

const utf16 = (text) => Buffer.from(`\ufeff${text.replace(/^\ufeff/, '')}`, 'utf16le');
const ENCODINGS = {
  'no final line end': (text) => text.replace(/\n$/, ''),
  CRLF: (text) => text.replace(/\r?\n/g, '\r\n'),
  BOM: (text) => `\ufeff${text}`,
  'UTF-16LE': utf16,
  'UTF-16BE': (text) => utf16(text).swap16(),
};

const NAMINGS = {
  'names with spaces and accents': renamed((path) =>
    isStep(path) ? path.replaceAll('-', ' ').replace('e', 'é') : path,
  ),
  'upper-case names': renamed((path) => (isStep(path) ? path.toUpperCase() : path)),
  'steps in a folder': renamed((path) => (isStep(path) ? `données brutes/${path}` : path)),
  'other names for the transcript and log': renamed(
    (path) => ({ [TRANSCRIPT]: 'Compte rendu (été).MD', 'egress.log': 'proxy output.txt' })[path] ?? path,
  ),
  'stray and empty files': (files) => ({
    ...files,
    '.DS_Store': Buffer.from([0, 0, 0, 1, 66, 117, 100, 49]),
    'README.md': '# Notes\n\nThe verdict is in the transcript.\n',
    '2026-09-05-notes.md': 'Try again on Monday.\n',
    '03-check.err': '',
    '05-get.json~': '{"sandbox":null}',
    'empty.log': '',
  }),
};

export const FORMS = [
  ...Object.keys(WORDINGS),
  ...Object.keys(ENCODINGS),
  'upper-case digests',
  ...Object.keys(NAMINGS),
];

/** The run saved in each of the named forms, and pinned as it then is. */
export function saveAs(original, forms) {
  const chosen = (table) => Object.keys(table).flatMap((name) => (forms.includes(name) ? [table[name]] : []));
  const encode = (text) =>
    chosen(ENCODINGS).reduce((data, step) => (typeof data === 'string' ? step(data) : data), text);
  const worded = chosen(WORDINGS).reduce((files, change) => change(files), original);

  const pins = new Map();
  const spell = (digest) => (forms.includes('upper-case digests') ? digest.toUpperCase() : digest);
  const files = inFiles(() => true, encode)(worded);
  for (const path of [RUBRIC_PATH, TRANSCRIPT, ENTRY]) {
    files[path] = encode(worded[path].replace(DIGEST, (digest) => spell(pins.get(digest) ?? digest)));
    pins.set(sha256(original[path]), sha256(files[path]));
  }
  return chosen(NAMINGS).reduce((named, change) => change(named), files);
}
