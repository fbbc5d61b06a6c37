import { loadRun } from '../../evidence/load.ts';
import type { HostTally } from '../../evidence/proxy/log.ts';
import type { Run } from '../../evidence/run.ts';
import type { RunFile } from '../../evidence/run-file.ts';
import { sealRun } from '../../evidence/seal.ts';
import { readFragments } from '../../evidence/steps/fragments.ts';
import { readHar } from '../../evidence/steps/har.ts';
import { mergeFragments } from '../../evidence/steps/merge.ts';
import { formatInstant } from '../../evidence/timeline/time.ts';
import type { Rubric } from '../../rubric/read.ts';
import { decodeFile } from '../../schema/body.ts';
import type { Content } from '../../schema/bytes.ts';
import { LIMITS } from '../../schema/limits.ts';
import { labelOf } from '../../schema/step-name.ts';
import { type Encoding, TextFile } from '../../schema/text.ts';
import { formatSize, listOf, plural } from '../../schema/words.ts';
import { scrubDeep } from '../../secrets/scrub.ts';
import { groundsOf } from '../../verifiers/core/grounds.ts';
import { isAgentLog } from '../../verifiers/core/steps/bare.ts';
import { type ExchangeView, viewExchange } from './exchanges.ts';

export type FileKind =
  | 'bundle'
  | 'transcript'
  | 'entry'
  | 'rubric'
  | 'proxy-log'
  | 'headers'
  | 'trace'
  | 'har'
  | 'agent-log'
  | 'step-lines'
  | 'response'
  | 'json'
  | 'output'
  | 'other';

/** What a transcript, an entry or a bundle claims. None of it is checked. */
export interface ClaimsView {
  readonly target: string | null;
  readonly verdict: string | null;
  readonly blocker: string | null;
  readonly rungs: readonly { readonly dimension: string; readonly points: number }[];
  readonly bonuses: readonly string[];
  readonly findings: readonly string[];
  readonly score: number | null;
  readonly rubric: string | null;
  readonly start: string | null;
  readonly end: string | null;
  readonly conditions: readonly string[];
}

/** What is read from one file. A key is present only for the kinds of file that can have it. */
export interface Inspection {
  readonly file: string;
  readonly kind: FileKind;
  readonly size: number;
  /** Absent if it would help to guess a secret in the file. */
  readonly sha256?: string | undefined;
  readonly encoding?: Encoding | undefined;
  /** What was not read, or was read in a way that may surprise. */
  readonly notes: readonly string[];
  readonly run?: string;
  readonly claims?: ClaimsView;
  readonly rubric?: Rubric | undefined;
  readonly steps?: readonly ExchangeView[];
  readonly hosts?: readonly HostTally[];
}

type Reading = Pick<Inspection, 'kind'> & Partial<Inspection>;

function claimsOf(run: Run): ClaimsView {
  const { target, judgement, publishedScore, rubricPin } = run.assessment;
  const instant = (ms: number | undefined) => (ms === undefined ? null : formatInstant(ms));
  return {
    target: target ?? null,
    verdict: judgement.verdict ?? null,
    blocker: judgement.blocker ?? null,
    rungs: [...judgement.rungs].map(([dimension, points]) => ({ dimension, points })),
    bonuses: judgement.bonuses,
    findings: judgement.findings,
    score: publishedScore ?? null,
    rubric: rubricPin ?? null,
    start: instant(run.timeline.start),
    end: instant(run.timeline.end),
    conditions: groundsOf(run).passWhen.map(({ text }) => text),
  };
}

const storyOf = (run: Run): Pick<Inspection, 'claims' | 'steps' | 'hosts'> => ({
  claims: claimsOf(run),
  steps: run.steps.flatMap(({ label, command, response, quoted }) => {
    const exchange = response ?? quoted;
    return exchange ? [viewExchange(label, { ...exchange, command })] : [];
  }),
  hosts: run.egress.hosts,
});

const located = (faults: readonly { message: string; place: { line: number } }[]): string[] =>
  faults.map(({ message, place }) => `line ${place.line}: ${message}`);

/** Any file is read as a step's would be, whatever its name. */
function readLoose(file: RunFile, run: Run): Reading {
  const log = isAgentLog(file) ? 'agent-log' : run.exchanges.some(({ origin }) => origin === 'har') && 'har';
  if (log) return { kind: log, steps: run.exchanges.map((exchange) => viewExchange(exchange.label, exchange)) };
  if (/\.har$/i.test(file.path) && file.bytes && !readHar(new TextFile(file.path, file.bytes)))
    return { kind: 'other', notes: ['it is named as a HAR file, but is not whole JSON with a list at /log/entries'] };
  const fragments = readFragments(file, true);
  const kinds = new Set(fragments.map(({ kind }) => kind));
  if (kinds.size === 1 && kinds.has('step-line')) {
    const steps = fragments.map((fragment) => viewExchange(fragment.step && labelOf(fragment.step), fragment));
    return { kind: 'step-lines', steps };
  }
  const { response } = mergeFragments(fragments);
  const step = fragments[0]?.step;
  const view = response && viewExchange(step && labelOf(step), response);
  if (!view) return { kind: 'other' };
  const steps = [view];
  if (kinds.has('trace')) return { kind: 'trace', steps };
  if (kinds.size > 1) return { kind: 'response', steps };
  if (kinds.has('headers')) return { kind: 'headers', steps };
  // Prose with one fence of JSON in it is still prose.
  if (view.body?.form === 'json' && !/^(?:```|~~~)/m.test(response?.body?.text ?? '')) return { kind: 'json', steps };
  return step ? { kind: 'output', steps } : { kind: 'other' };
}

function read(run: Run, file: RunFile): Reading {
  const { transcript, entry, rubrics } = run;
  if (transcript) {
    const notes = [
      ...(transcript.flattened ? ['its line breaks were flattened to spaces'] : []),
      ...(transcript.header.length === 0 ? ['no header was found'] : []),
      ...(run.assessment.judgement.rungs.size === 0 ? ['no rungs were found'] : []),
    ];
    return { kind: 'transcript', ...storyOf(run), notes };
  }
  if (entry) {
    const lacks = entry.parsed && entry.lacks.length > 0 ? [`it lacks ${listOf(entry.lacks)}`] : [];
    return { kind: 'entry', claims: claimsOf(run), notes: [...located(entry.faults), ...lacks] };
  }
  if (rubrics[0]) return { kind: 'rubric', rubric: rubrics[0].rubric, notes: located(rubrics[0].faults) };
  const [log] = run.egress.logs;
  if (!log) return readLoose(file, run);
  const notes = [
    `it is in the format of ${listOf([...new Set(log.sessions.map(({ format }) => format))])}`,
    ...(log.sessions.length > 1 ? [`the proxy was started ${log.sessions.length} times`] : []),
    ...(log.unread ? [`${plural(log.unread.count, 'line')} not understood, from line ${log.unread.first.line}`] : []),
  ];
  return { kind: 'proxy-log', hosts: run.egress.hosts, notes };
}

function handlingOf({ state, size, bytes, masks, role }: RunFile): string[] {
  if (size === 0) return ['it is empty'];
  if (state === 'withheld')
    return ['it was not read: it holds a secret that cannot be masked, or passes a decoding limit'];
  const large = !bytes && role !== 'proxy-log';
  return [
    ...(masks.length > 0 ? [`${plural(masks.length, 'secret')} masked before it was read`] : []),
    ...(large ? [`it is over ${formatSize(LIMITS.heldFileBytes)}, so its contents are not read`] : []),
  ];
}

/**
 * Reads a file as a run that holds nothing else, so that what is shown is what an audit would see, secrets masked.
 * `path` is its path in that run, and `name` is what the user calls it.
 */
export async function inspectContent(name: string, path: string, content: Content): Promise<Inspection> {
  // With no role given, even a transcript is masked.
  const run = await loadRun(await sealRun([{ path, role: 'other', content }]));
  const [file] = run.files;
  const { kind = 'other', notes = [], ...reading } = file ? read(run, file) : {};
  const inspection: Inspection = {
    file: name,
    kind,
    size: content.size,
    sha256: file?.original ? file.original.sha256 : file?.sha256,
    encoding: file && decodeFile(file)?.encoding,
    notes: [...(file ? handlingOf(file) : []), ...notes],
    ...reading,
  };
  return scrubDeep(inspection, run.scrub);
}

export function inspectBundle(name: string, size: number, run: Run): Inspection {
  const broken = run.files.filter(({ state }) => state !== 'intact').map(({ path, state }) => `${path} is ${state}`);
  const notes = [
    `it holds ${plural(run.files.length, 'file')}`,
    ...run.source.faults,
    ...run.manifestFaults,
    ...broken,
  ];
  return scrubDeep({ file: name, kind: 'bundle', size, notes, run: run.id, ...storyOf(run) }, run.scrub);
}
