import { type Check, Findings } from './check.ts';

export const checkSchema: Check = () => new Findings('schema', { required: true }).unchecked('this check is not built');
