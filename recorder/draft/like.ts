// The earlier run of `draft --like`, and what a new entry takes from it.
import { Document, type Node, Scalar, visit } from 'yaml';
import { showHidden } from '../../evidence/hidden.ts';
import { loadRun } from '../../evidence/load.ts';
import type { Run } from '../../evidence/run.ts';
import { refuseDamage } from '../../operations/common/refusals.ts';
import { type Keys, valueAt } from '../../rubric/document/document.ts';
import type { EntryFile } from '../../rubric/entry.ts';
import { foldName } from '../../rubric/names.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { retractionIn } from '../../schema/log-entry.ts';
import { isRecord } from '../../schema/plain-data.ts';
import { type StoreLocation, withRuns } from '../../store/open.ts';
import type { Carried } from './carry.ts';
import { parseEntry, STYLE } from './entry.ts';

export async function openEarlier(reference: string, location: StoreLocation): Promise<Run> {
  const run = await withRuns(location, async (runs) => loadRun(await runs.open(reference)));
  refuseDamage(run);
  if (!retractionIn(run.source.attachments.corrections)) return run;
  throw new ProbesealError('conflict', `${reference} was retracted, so its judgements cannot be carried over`, {
    hint: 'Name a run that is not retracted, such as SLUG@latest, or leave out --like.',
  });
}

type Judged = Pick<Run, 'entry' | 'conditions'>;

const sourcesOf = ({ entry, conditions }: Judged): EntryFile[] => [entry, conditions].flatMap((file) => file ?? []);

/** The conditions at `keys`, in flow style. They go through JSON, which resolves aliases and keeps each number exact. */
function conditionsAt(file: EntryFile, keys: Keys): Node[] {
  const value = valueAt(file.document.value, keys);
  const places = isRecord(value) ? [keys] : Array.isArray(value) ? value.map((_, index) => [...keys, index]) : [];
  return places.flatMap((place) => {
    const condition = parseEntry(file.exactJson(...place) ?? '');
    visit(condition, {
      Scalar(role, scalar) {
        if (role === 'key') scalar.type = Scalar.PLAIN;
      },
    });
    return condition.contents ?? [];
  });
}

/** What the target is and what passing means, as an entry. */
export function taskOf(earlier: Judged): Document {
  const { target, reference_task } = earlier.entry?.value ?? {};
  const conditions = sourcesOf(earlier).flatMap((file) => conditionsAt(file, ['pass_when']));
  return new Document({ target, reference_task, ...(conditions.length > 0 && { pass_when: conditions }) });
}

function citedFor(earlier: Run, name: string): Node[] {
  return sourcesOf(earlier).flatMap((file) => {
    const { because } = file.value;
    const keys = Object.keys(isRecord(because) ? because : {}).filter((key) => foldName(key) === foldName(name));
    return keys.flatMap((key) => conditionsAt(file, ['because', key]));
  });
}

/** The entry's `because`. The conditions of a judgement that is open again are commented out, for the operator to mend. */
export function becauseOf(earlier: Run, carried: readonly Carried[]): string {
  // The blocker's conditions are the verdict's too.
  const judgements = carried.filter(({ topic }) => topic !== 'blocker');
  const blocks = judgements.flatMap(({ topic, name, state }) => {
    const key = topic === 'verdict' ? 'blocker' : name;
    const conditions = citedFor(earlier, key);
    const text = new Document({ [key]: conditions }).toString(STYLE).trimEnd();
    return conditions.length > 0 ? [{ isOpen: state === 'open', lines: text.split('\n') }] : [];
  });
  const linesOf = (isOpen: boolean) => blocks.flatMap((block) => (block.isOpen === isOpen ? block.lines : []));
  const [stale, live] = [linesOf(true), linesOf(false)];
  const advice = 'These were cited for what you must judge again. Correct and uncomment those that still apply.';
  const comments = stale.length > 0 ? [advice, ...stale].map((line) => `# ${showHidden(line)}`) : [];
  const body = [...comments, ...live].map((line) => `  ${line}\n`).join('');
  return body && `${live.length > 0 ? '' : '# '}because:\n${body}`;
}
