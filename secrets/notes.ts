import { type Manifest, secretRulesOf } from '../schema/manifest.ts';
import { isBinding, type SecretFinding, scanText } from './scan.ts';

/** The secrets in the operator's own words, which a manifest seals like any file. */
export const secretsInNotes = (manifest: Manifest): SecretFinding[] =>
  [
    ...manifest.excludes.flatMap((pattern) => scanText('an --exclude pattern', pattern)),
    ...manifest.waivers.flatMap(({ reason }) => scanText("a waiver's reason", reason)),
  ].filter((finding) => isBinding(finding, secretRulesOf(manifest)));
