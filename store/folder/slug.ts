import { ProbesealError } from '../../schema/errors.ts';

/** A slug names the entry's file, and stands in `SLUG@latest`. */
export function parseSlug(text: string): string {
  if (/^[a-z0-9][a-z0-9._-]{0,63}$/i.test(text)) return text.toLowerCase();
  throw new ProbesealError('usage', `"${text}" cannot be a target's slug`, {
    hint: 'Give --target a short name of letters, digits, ".", "-" and "_", such as "acme".',
  });
}
