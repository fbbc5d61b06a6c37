import { type Check, Findings } from './check.ts';

export const checkEgress: Check = () => new Findings('egress', { required: true }).unchecked('this check is not built');
