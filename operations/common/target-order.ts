import { compareText } from '../../schema/paths.ts';

let collator: Intl.Collator | undefined;

/** Orders targets' names with their numbers by value, so that "api-9" comes before "api-10". */
export function compareTargets(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b) || compareText(a, b);
}
