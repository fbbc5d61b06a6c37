/** The operations as the library offers them, each with its arguments checked. */
import { type ArchiveOptions, archive as archiveRuns } from '../archive.ts';
import { type AuditOptions, audit as auditOne } from '../audit.ts';
import { auditAll as auditStore } from '../audit-all.ts';
import type { AuditAllOptions } from '../common/audited.ts';
import { type DiffOptions, diff as diffRuns } from '../diff.ts';
import { type ExportOptions, exportBundle as exportRun } from '../export.ts';
import { type ImportOptions, importBundles as importRuns } from '../import.ts';
import { init as writeProfile } from '../init.ts';
import { type ListOptions, listRuns as listStore } from '../list.ts';
import { readStatus, type StatusOptions } from '../status.ts';
import { checked, isObject, isString, type Kind, type Kinds, listOfKind } from './arguments.ts';

const TEXT: Kind = ['a string', isString];
const TEXT_OR_NONE: Kind = ['a string', (value) => value === undefined || isString(value)];
const TEXTS = listOfKind('strings', isString);
const FLAG: Kind = ['true or false', (value) => typeof value === 'boolean'];
const COUNT: Kind = ['a whole number', Number.isInteger];
const MILLISECONDS: Kind = ['a number of milliseconds', (value) => typeof value === 'number' && value >= 0];
const CALLBACK: Kind = ['a function', (value) => typeof value === 'function'];
const KEY_OR_NONE: Kind = ['a path or false', (value) => value === false || isString(value)];
const WAIVERS = listOfKind(
  '{ fingerprint, reason }',
  (item) => isObject(item) && isString(item.fingerprint) && isString(item.reason),
);
const ONE_OR_TWO: Kind = [
  'a list of one slug or two runs',
  (value) =>
    Array.isArray(value) && value.length <= 2 && isString(value[0]) && (value[1] === undefined || isString(value[1])),
];

const FOLDER = {
  target: TEXT,
  transcript: TEXT,
  entry: TEXT,
  rubric: TEXT,
  profile: TEXT,
  exclude: TEXTS,
  secretEnv: TEXTS,
  waivers: WAIVERS,
};
const AUDITOR = {
  store: TEXT,
  rubric: TEXT,
  profile: TEXT,
  restatement: TEXT,
  trust: TEXT,
  keys: TEXTS,
  origin: TEXT,
  notaries: TEXTS,
  witnesses: TEXTS,
  quorum: COUNT,
  tsaRoots: TEXTS,
  since: TEXT,
  strict: FLAG,
  require: TEXT,
  core: FLAG,
};
const BULK = { store: TEXT, onProgress: CALLBACK };

/** Writes the profile of an index's repository, from what its entries and rubrics look like. */
export const init: typeof writeProfile = checked('init', writeProfile, [TEXT_OR_NONE], {});

/** Seals each folder or lone transcript as a run, with its secrets masked, and stores it. */
export const archive: typeof archiveRuns = checked('archive', archiveRuns, [TEXTS], {
  ...FOLDER,
  ...BULK,
} satisfies Kinds<ArchiveOptions>);

/** Audits a stored run, a bundle, a folder or a transcript, offline. */
export const audit: typeof auditOne = checked('audit', auditOne, [TEXT], {
  ...AUDITOR,
  ...FOLDER,
  published: TEXT,
  expect: TEXT,
  originals: TEXT,
} satisfies Kinds<AuditOptions>);

/** Audits every stored run or, with `published`, each entry of a repository against its run. */
export const auditAll: typeof auditStore = checked('auditAll', auditStore, [], {
  ...AUDITOR,
  ...BULK,
  published: TEXT,
  exclude: TEXTS,
  findings: FLAG,
} satisfies Kinds<AuditAllOptions>);

/** Compares two runs, or a target's last two. */
export const diff: typeof diffRuns = checked('diff', diffRuns, [ONE_OR_TWO], {
  store: TEXT,
  force: FLAG,
  ignore: TEXTS,
  keep: TEXTS,
} satisfies Kinds<DiffOptions>);

/** Writes a run as one bundle. */
export const exportBundle: typeof exportRun = checked('exportBundle', exportRun, [TEXT, TEXT], {
  store: TEXT,
  sign: KEY_OR_NONE,
  tsa: TEXT,
  witnesses: TEXTS,
  quorum: COUNT,
  since: TEXT,
  force: FLAG,
} satisfies Kinds<ExportOptions>);

/** Verifies each bundle, and stores its run. */
export const importBundles: typeof importRuns = checked('importBundles', importRuns, [TEXTS], {
  ...BULK,
  trust: TEXT,
  keys: TEXTS,
} satisfies Kinds<ImportOptions>);

/** Lists the stored runs that pass every filter. */
export const listRuns: typeof listStore = checked('listRuns', listStore, [], {
  store: TEXT,
  target: TEXT,
  verdict: TEXT,
  host: TEXT,
  date: TEXT,
  since: TEXT,
  until: TEXT,
  latest: FLAG,
} satisfies Kinds<ListOptions>);

/** Gives each target's latest run, and what changed since the run before it. */
export const status: typeof readStatus = checked('status', readStatus, [], {
  ...BULK,
  regressed: FLAG,
  stale: MILLISECONDS,
  verify: FLAG,
} satisfies Kinds<StatusOptions>);
