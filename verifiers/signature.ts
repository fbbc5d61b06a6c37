import { type Check, Findings } from './check.ts';

export const checkSignature: Check = () =>
  new Findings('signature', { required: true }).unchecked('this check is not built');

/** The fingerprint of the key whose signature on this run is valid, whether or not the auditor trusts it. */
export const signerOf = (
  _run: import('../evidence/run.ts').Run,
  _trust: import('./trust.ts').Trust,
): string | undefined => undefined;
