import { ProbesealError } from '../../schema/errors.ts';
import { LIMITS } from '../../schema/limits.ts';
import { scanText } from '../../secrets/scan.ts';

/** A reason is permanent, so it is scanned for secrets as the evidence is. */
export function checkReason(reason: string): void {
  if (reason.trim() === '' || reason.length > LIMITS.reasonCharacters) {
    throw new ProbesealError('usage', `--reason must have 1 to ${LIMITS.reasonCharacters} characters`, {
      hint: 'Give a short reason.',
    });
  }
  const leak = scanText('--reason', reason).find(({ severity }) => severity === 'error');
  if (leak) {
    throw new ProbesealError('secret', `--reason holds a secret (${leak.message}), so nothing was written`, {
      hint: 'Describe the secret without quoting it.',
    });
  }
}
