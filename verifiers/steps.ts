import { type Check, Findings } from './check.ts';

export const checkSteps: Check = () => new Findings('steps', { required: true }).unchecked('this check is not built');
