import { type Check, Findings } from './check.ts';

export const checkRubric: Check = () => new Findings('rubric', { required: true }).unchecked('this check is not built');
