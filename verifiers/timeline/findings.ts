import type { Findings } from '../check.ts';

export type TimelineFindings = Findings<
  'order' | 'wall-clock' | 'epoch' | 'repeated' | 'date' | 'unreadable' | 'lifetime' | 'log-time' | 'step-time'
>;
