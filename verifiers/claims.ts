import { type Check, Findings } from './check.ts';

export const checkClaims: Check = () => new Findings('claims', { required: true }).unchecked('this check is not built');
