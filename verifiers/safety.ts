import { type Check, Findings } from './check.ts';

export const checkSafety: Check = () => new Findings('safety', { required: true }).unchecked('this check is not built');
