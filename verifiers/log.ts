import { type Check, Findings } from './check.ts';

export const checkLog: Check = () => new Findings('log', { required: true }).unchecked('this check is not built');
