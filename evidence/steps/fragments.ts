import { Body, decodeFile, passageOf } from '../../schema/body.ts';
import { fromUtf8 } from '../../schema/bytes.ts';
import { keyOfStep, parseLabel, parseStepName, type StepName } from '../../schema/step-name.ts';
import type { TextFile } from '../../schema/text.ts';
import { isAgentLog, isBare, opensHar } from '../../verifiers/core/steps/bare.ts';
import { purposeOf } from '../../verifiers/core/steps/plain.ts';
import { readRecord } from '../../verifiers/core/steps/record.ts';
import { groupBy } from '../groups.ts';
import type { RunFile } from '../run-file.ts';
import type { Fragment, Part } from './accounts.ts';
import { readAgentLog } from './agent-log.ts';
import { readOutput, readSideFile } from './curl/output.ts';
import { GLANCE, linePart, readTrailer } from './curl/write-out.ts';
import { readHar } from './har.ts';
import { looseStepOf, plainNameOf, readStatusFile } from './layouts.ts';
import { findStepLines } from './line.ts';

/** A file that only gives a status is no larger. */
const SMALL_FILE = 16 * 1024;

const toFragment = (file: RunFile, part: Part): Fragment => ({
  origin: 'step-files',
  file,
  step: parseStepName(file.path),
  headers: [],
  place: { file: file.path, line: 1, offset: 0 },
  ...part,
});

/** Most bodies are plain JSON, and are left undecoded until a check wants them. */
const isPlainJson = (file: RunFile): boolean =>
  /^[{[]/.test(fromUtf8(file.bytes?.subarray(0, 1) ?? new Uint8Array())) &&
  /[}\]]\s*$/.test(fromUtf8(file.bytes?.subarray(-GLANCE) ?? new Uint8Array())) &&
  isBare(file);

/** A record that was edited, or written by hand: all before its step line is the command. */
function readLooseRecord(file: TextFile, step: StepName | undefined): Part | undefined {
  const [trailer, end] = (file.text.startsWith('$ ') && readTrailer(file, step)) || [];
  return trailer && { ...trailer, command: file.text.slice(2, end).trim() };
}

/** Step lines that a probe appended to one file. Notes that quote them in Markdown are an account, not evidence. */
function readStepLines(file: TextFile): Part[] {
  if (/```|~~~/.test(file.text)) return [];
  return findStepLines(file.text)
    .filter(({ step, start }) => step && /[\n}\]]/.test(file.text[start - 1] ?? '\n'))
    .map((line) => ({ ...linePart(file, line), step: line.step }));
}

function readParts(stored: RunFile, step: StepName | undefined, asStep: boolean): Part[] {
  const name = plainNameOf(stored.path);
  const purpose = purposeOf(name);
  if (purpose === 'unread') return [];
  const isSideFile = purpose === 'headers' || purpose === 'errors';
  const whole: Part[] = asStep && !isSideFile ? [{ kind: 'body', body: Body.ofFile(stored) }] : [];
  const isJson = isPlainJson(stored);
  const file = isJson && stored.size > SMALL_FILE ? undefined : decodeFile(stored);
  const status = file && asStep && stored.size <= SMALL_FILE && readStatusFile(file, name);
  if (status) return [status];
  if (!file || isJson) return whole;

  const record = purpose === 'record' && (readRecord(file) ?? readLooseRecord(file, step));
  if (record) return [{ kind: 'step-line', ...record }];
  if (isAgentLog(stored)) return readAgentLog(file);
  const entries = opensHar(stored) ? readHar(file) : undefined;
  if (entries) return entries.map((entry) => ({ ...entry, step: entry.step ?? step }));
  const lines = !asStep || /^(?:step|\d)/i.test(file.text) ? readStepLines(file) : [];
  if (!asStep || lines.length > 1) return lines;
  return isSideFile ? readSideFile(file, step, purpose === 'headers') : (readOutput(file, step) ?? whole);
}

/**
 * What a stored file holds of any step. Its name says which step, and its content says what.
 * A file that is not named for a step can only be a HAR file, an agent's log or a list of step lines, unless `asStep` says otherwise.
 */
export function readFragments(file: RunFile, asStep = file.role === 'step'): Fragment[] {
  return readParts(file, parseStepName(file.path), asStep).map((part) => toFragment(file, part));
}

/** A file that is known to be a body, but for a copy of `headers` that `curl -i` put before it. */
function readBareBody(file: RunFile, headers: RunFile | undefined): Fragment {
  const head = headers && decodeFile(headers)?.text;
  const text = head && file.bytes?.[0] === headers?.bytes?.[0] ? decodeFile(file) : undefined;
  const body = head && text?.text.startsWith(head) ? Body.of(passageOf(text, head.length)) : Body.ofFile(file);
  return toFragment(file, { kind: 'body', body });
}

/** Files with a name in common make a step if one of them gives a status, or if the entry's conditions ask for that step. */
function readLooseSteps(files: readonly RunFile[], asked: readonly string[]): Fragment[] {
  const wanted = new Set(asked.map((label) => keyOfStep(parseLabel(label) ?? { number: '', name: label })));
  return groupBy(files, ({ path }) => keyOfStep(looseStepOf(path))).flatMap((group) => {
    const step = looseStepOf(group[0].path);
    const fragments = group.flatMap((file) =>
      readParts(file, step, true).map((part) => ({ ...toFragment(file, part), step })),
    );
    const isTold = fragments.some(({ status, exit }) => (status ?? exit) !== undefined);
    return step.name + step.number && (isTold || step.number || wanted.has(keyOfStep(step))) ? fragments : [];
  });
}

/** Where `probeseal step` recorded a response, its body is not sniffed: a target's page must not pass for curl's output. */
export function readAllFragments(files: readonly RunFile[], asked: readonly string[] = []): Fragment[] {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const fragments = files.flatMap((file) => {
    if (file.role !== 'step' && file.role !== 'other') return [];
    const stem = /^(.*)\.(?:body|out)$/.exec(file.path)?.[1];
    const record = stem && byPath.get(`${stem}.step`);
    const recorded = record && readFragments(record).some(({ status }) => status !== undefined);
    return recorded ? [readBareBody(file, byPath.get(`${stem}.headers`))] : readFragments(file);
  });
  const read = new Set(fragments.map(({ file }) => file));
  const rest = files.filter((file) => file.role === 'other' && !read.has(file) && !isAgentLog(file) && !opensHar(file));
  return [...fragments, ...readLooseSteps(rest, asked)];
}
