// Groups step files into steps, and reads the steps whose files are all plain.

import { Body, decodeFile } from '../../../schema/body.ts';
import type { Exchange, StoredStep, Traffic } from '../../../schema/exchange.ts';
import type { StoredFile } from '../../../schema/sealed-run.ts';
import {
  compareStepNames,
  extensionsOf,
  keyOfStep,
  labelOf,
  parseStepName,
  type StepName,
} from '../../../schema/step-name.ts';
import { isBare } from './bare.ts';
import { readHeaderBlock } from './heads.ts';
import { isCutShort, readRecord } from './record.ts';

/** The first of these that matches any of a file's extensions says what the file is. With none, it is a body. */
const PURPOSES = [
  // What was sent, and an editor's copy of an earlier state, say nothing of the answer.
  ['unread', /^(?:req|request|sh|cmd|bak|orig|old|swp|tmp)$|~$/],
  ['headers', /^(?:headers?|hdrs?)$/],
  ['errors', /^(?:err|stderr|trace)$/],
  ['record', /^step$/],
  ['output', /^(?:out|stdout)$/],
] as const;

type Purpose = (typeof PURPOSES)[number][0] | 'body';

export function purposeOf(path: string): Purpose {
  const extensions = extensionsOf(path);
  return PURPOSES.find(([, pattern]) => extensions.some((extension) => pattern.test(extension)))?.[0] ?? 'body';
}

type Answers = Pick<StoredStep, 'exchanges' | 'output'>;

/**
 * Nothing unless the step is plain: it has at most one file for each purpose, each has the form of its purpose, and its
 * record and its last head give one status.
 */
function readAnswers(label: string, files: readonly StoredFile[]): Answers | undefined {
  const read = files.map((file) => [purposeOf(file.path), file] as const).filter(([purpose]) => purpose !== 'unread');
  const byPurpose = new Map(read);
  if (byPurpose.size < read.length) return undefined;
  const [recordText, headText] = (['record', 'headers'] as const).map((purpose) => {
    const file = byPurpose.get(purpose);
    return file && decodeFile(file);
  });
  const record = recordText && readRecord(recordText);
  const heads = headText && readHeaderBlock(headText);
  if ((byPurpose.has('record') && !record) || (byPurpose.has('headers') && !heads)) return undefined;
  const head = heads?.at(-1);
  if (head && record?.status !== undefined && record.status !== head.status) return undefined;

  const [kept, printed, errors] = [byPurpose.get('body'), byPurpose.get('output'), byPurpose.get('errors')];
  // The recorder stores a response's body in a file of its own. So a recorded body is never searched for curl's output,
  // and a page about curl cannot be mistaken for it.
  const isApart = kept ? kept.path.endsWith('.body') : printed && (printed.original ?? printed).size === record?.size;
  const isRecorded = record?.status !== undefined && (record.lacksBody || isApart);
  // Beside a head and a body, a trace has nothing to add.
  if (!isRecorded && ![kept, printed, head && kept ? undefined : errors].every((file) => !file || isBare(file)))
    return undefined;
  if (!isRecorded && kept && printed && printed.size > 0) return undefined;

  const output = printed && Body.ofFile(printed, isCutShort(record));
  // An empty output is not a body of which bytes were received.
  const isDiscarded = record?.lacksBody || (printed?.size === 0 && (record?.size ?? 0) > 0);
  const body = kept ? Body.ofFile(kept, isCutShort(record)) : isDiscarded ? undefined : output;
  const place = (record ?? head ?? body)?.place;
  if (!place) return undefined;
  const shared = { origin: 'step-files', label } as const;
  const earlier = (heads ?? []).slice(0, -1).map(({ maybeProxy, ...one }): Exchange => ({ ...shared, ...one }));
  const status = record?.status ?? head?.status;
  return {
    exchanges: [...earlier, { ...shared, ...record, status, headers: head?.headers ?? [], body, place }],
    output,
  };
}

/**
 * Every step that has a file. Files are of one step if their numbers and folded names are equal, in whatever folder. A step
 * that is not plain is listed with no exchanges, so that a name which could mean it is not taken to mean another.
 */
export function readPlainSteps(files: readonly StoredFile[]): Traffic {
  const groups = new Map<string, { name: StepName; files: StoredFile[] }>();
  for (const file of files) {
    const name = file.role === 'step' ? parseStepName(file.path) : undefined;
    if (!name) continue;
    const key = keyOfStep(name);
    const group = groups.get(key) ?? { name, files: [] };
    groups.set(key, group);
    group.files.push(file);
  }
  const steps = [...groups.values()].map(({ name, files }): StoredStep => {
    const label = labelOf(name);
    const { exchanges = [], output } = readAnswers(label, files) ?? {};
    return { ...name, label, files, exchanges, response: exchanges.at(-1), rivals: [], output };
  });
  steps.sort(compareStepNames);
  return { steps, exchanges: steps.flatMap(({ exchanges }) => exchanges) };
}
