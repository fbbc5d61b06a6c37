import { type Check, Findings } from './check.ts';

export const checkRedaction: Check = () =>
  new Findings('redaction', { required: true }).unchecked('this check is not built');
