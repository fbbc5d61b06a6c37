import type { SecretsReport } from '../../operations/scan.ts';
import { type Line, line, paint } from './text.ts';

/**
 * Prints findings as a compiler prints errors, so that an editor can go to each. The byte offset finds a place in one
 * long line.
 */
export const renderSecrets = ({ findings, unscanned, notes }: SecretsReport, errorLabel = 'error'): Line[] => [
  ...findings.map(({ file, line: number, offset, severity, waived, message, rule, fingerprint }) => {
    const label = severity === 'error' ? paint('red', errorLabel) : paint('yellow', waived ? 'waived' : 'warning');
    const facts = `[${rule}${number > 0 ? `, byte ${offset}` : ''}, fingerprint ${fingerprint}]`;
    return line`${file}${number > 0 ? `:${number}` : ''}: ${label}: ${message} ${paint('dim', facts)}`;
  }),
  ...unscanned.map(({ file, reason }) => line`${file}: ${paint('yellow', 'not fully searched')}: ${reason}`),
  ...notes.map((note) => line`note: ${note}`),
];
