import { excerpt, plural } from '../../schema/words.ts';
import { type Change, type ChangeKind, PUBLISHED_SCORE } from '../model.ts';
import { hostRow } from './evidence.ts';

const MOST_NAMED = 3;

/** The verdict and the score stand in columns of their own. */
const SHOWN_ELSEWHERE: readonly ChangeKind[] = ['verdict', 'blocker', 'score'];

function moveOf(change: Change): string {
  const { kind, subject, how, from, to, pointer, file } = change;
  if (kind === 'rubric' || kind === 'profile') return to ? `new ${kind}` : `no ${kind}`;
  if (kind === 'bonus' || kind === 'finding') return `${kind} ${subject} ${to ? 'added' : 'removed'}`;
  if (kind === 'task') return `task condition ${how === 'changed' ? (to ? 'met' : 'no longer met') : how}`;
  if (kind === 'egress')
    return `${subject} ${hostRow(change).remark?.replace(/ \(.*/, '') ?? `now ${hostRow(change).to}`}`;
  const name = excerpt(kind === 'step' ? `step ${subject}` : pointer || file || subject, 32);
  if (how !== 'changed') return `${name} ${how}`;
  const values = [from, to].map((value) => (typeof value === 'object' ? JSON.stringify(value) : String(value)));
  return values.every((value) => value.length <= 16) ? `${name} ${values.join(' → ')}` : `${name} changed`;
}

/** A diff's changes on one line, the weightiest first. */
export function movesOf(changes: readonly Change[]): string {
  const rest = changes.filter(({ kind, subject }) => !SHOWN_ELSEWHERE.includes(kind) || subject === PUBLISHED_SCORE);
  if (rest.length === 0) return changes.map(moveOf).join(', ');
  const named = rest.length > MOST_NAMED ? rest.slice(0, MOST_NAMED - 1) : rest;
  const more = rest.length - named.length;
  return [...named.map(moveOf), ...(more > 0 ? [plural(more, 'more change')] : [])].join(', ');
}
