import { append } from '../../evidence/groups.ts';
import { listOf, plural, shortDigest } from '../../schema/words.ts';
import type { Change, Plain } from '../model.ts';
import { isContact } from '../regressions.ts';
import { type Row, SIGNS, valuesOf } from './row.ts';

const FOLD_FROM = 3;

export function taskRow(change: Change): Row {
  const show = (value: Plain) => (value === true ? 'met' : value === false ? 'not met' : String(value));
  const tone = change.how === 'changed' ? (change.to ? 'better' : 'worse') : undefined;
  return { sign: SIGNS[change.how], what: change.subject, ...valuesOf(change, show), tone, change };
}

export function stepRow(change: Change): Row {
  const where = change.steps?.[0] ?? change.subject;
  const sign = SIGNS[change.how];
  if (change.kind === 'step') return { sign, where, remark: change.how, change };
  const exit = change.subject.endsWith(' exit');
  return {
    sign,
    where,
    change,
    ...valuesOf(change, (code) => (exit ? `exit ${code}` : code === 0 ? 'no answer' : String(code))),
  };
}

const HOST_STATES: Record<string, string> = {
  allowed: 'contacted',
  blocked: 'refused',
  failed: 'allowed but unreachable',
  unknown: 'requested, outcome not logged',
};

export function hostRow(change: Change): Row {
  const { from, to } = valuesOf(change, (outcome) => HOST_STATES[String(outcome)] ?? String(outcome));
  const row: Row = { sign: SIGNS[change.how], what: change.subject, change };
  const tone = isContact(change.to) && !isContact(change.from) ? 'worse' : undefined;
  if (from && to) return { ...row, from, to, tone };
  return { ...row, tone, remark: to ? `newly ${to}` : `gone (was ${from})` };
}

/** A header's or a body's change. JSON is shown as JSON, so that "1" and 1 look different. */
export function valueRow(change: Change, whole: boolean): Row {
  const { kind, how, steps = [], file = '', pointer, line, digests, exact } = change;
  const show = (side: 'from' | 'to', value = change[side]) =>
    digests
      ? shortDigest(String(value))
      : pointer === undefined
        ? String(value)
        : (exact?.[side] ?? JSON.stringify(value));
  const row = {
    change,
    sign: SIGNS[how],
    where: steps.length > 1 ? `${plural(steps.length, 'step')}${file && ` (${file})`}` : `${steps[0] ?? ''}${file}`,
    what: kind === 'header' ? change.subject : digests ? 'sha256' : pointer || (line ? `line ${line}` : 'body'),
    notes: whole && steps.length > 1 ? [listOf(steps, steps.length)] : [],
  };
  if (how === 'reordered')
    return { ...row, remark: `the ${pointer === undefined ? 'lines' : 'items'} are in another order` };
  return { ...row, ...valuesOf({ ...change, from: show('from'), to: show('to') }, String, whole) };
}

/** The same change in many items of a list becomes one row, with `*` for the index. */
export function foldedRows(changes: readonly Change[]): Row[] {
  const groups = new Map<string, Change[]>();
  const patternOf = ({ pointer }: Change) => pointer?.replace(/\/\d+(?=\/|$)/g, '/*');
  changes.forEach((change, index) => {
    const key = JSON.stringify([change.steps, change.file, change.how, patternOf(change) ?? index]);
    append(groups, key, change);
  });
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (!first || group.length <= FOLD_FROM) return group.map((change) => valueRow(change, false));
    const alike = new Set(group.map(({ from, to }) => JSON.stringify([from, to]))).size === 1;
    const remark = alike ? `in ${group.length} items` : `and ${group.length - 1} more`;
    return { ...valueRow(first, false), what: patternOf(first) ?? '', remark };
  });
}
