import { type Check, Findings } from './check.ts';

export const checkTimeline: Check = () =>
  new Findings('timeline', { required: true }).unchecked('this check is not built');
