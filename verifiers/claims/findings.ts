import type { Subject } from '../../evidence/transcript/statement.ts';
import type { Findings } from '../check.ts';

export type ClaimFindings = Findings<
  | Subject
  | 'target'
  | 'probe-id'
  | 'published'
  | 'published-unreadable'
  | 'published-unused'
  | 'overspent'
  | 'uncapped'
  | 'unfinished'
  | 'uncorroborated'
  | 'no-entry'
  | 'entry-lacks'
>;

export const UNFINISHED = 'the transcript is unfinished';
