import { type Check, Findings } from './check.ts';

export const checkScore: Check = () => new Findings('score', { required: true }).unchecked('this check is not built');
