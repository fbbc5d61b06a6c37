import type { Manifest } from '../schema/manifest.ts';
import { type SecretFinding, scanText } from './scan.ts';

/** The secrets in the operator's own words, which a manifest seals like any file. */
export const secretsInNotes = ({ excludes, waivers }: Manifest): SecretFinding[] =>
  [
    ...excludes.flatMap((pattern) => scanText('an --exclude pattern', pattern)),
    ...waivers.flatMap(({ reason }) => scanText("a waiver's reason", reason)),
  ].filter(({ severity }) => severity === 'error');
