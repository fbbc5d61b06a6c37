import { type Check, Findings } from './check.ts';

export const checkVerdict: Check = () =>
  new Findings('verdict', { required: true }).unchecked('this check is not built');
