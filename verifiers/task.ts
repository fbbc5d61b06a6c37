import { type Check, Findings } from './check.ts';

export const checkTask: Check = () => new Findings('task', { required: true }).unchecked('this check is not built');
