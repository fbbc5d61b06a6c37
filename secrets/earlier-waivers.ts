/**
 * A fingerprint hashes a finding's rule, the words back to the finding before it, and a count of findings. Newer rules may
 * change all three, as when they know a waived value for a vendor's token. The waiver must still hold.
 */
import { type Manifest, secretRulesOf } from '../schema/manifest.ts';
import { fingerprintOf } from './fingerprint.ts';
import { RULE_NAMES } from './hit.ts';
import { SECRET_RULES_VERSION } from './scan.ts';
import type { Found } from './search.ts';

/** Earlier rules may have found this many more, or fewer, values after the same words. */
const MOST_MISCOUNTED = 8;
/**
 * Each failed search for an earlier fingerprint costs some thousand digests. In an honest run, only the copies of
 * waived values fail.
 */
const MOST_FAILURES = 200;

export const hasEarlierWaivers = (manifest: Manifest): boolean =>
  manifest.waivers.length > 0 && secretRulesOf(manifest) < SECRET_RULES_VERSION;

/** The fingerprints that other rules could have given a finding, the nearest count first. */
function* otherFingerprints(path: string, { rule, inputs }: Found): Generator<string> {
  if (!inputs) return;
  const { words, count } = inputs;
  const contexts = [...words.map((_, first) => words.slice(first).join(' ')), ''];
  for (let by = 0; by <= MOST_MISCOUNTED; by++) {
    for (const other of new Set([count - by, count + by, by])) {
      for (const name of other < 0 ? [] : [rule, ...RULE_NAMES]) {
        for (const context of contexts) yield fingerprintOf(name, path, context, other);
      }
    }
  }
}

/**
 * By today's fingerprint, the waiver that a certain secret has in a run that was sealed under earlier rules. A waiver covers
 * one finding, and any other of the same value, since a waived value's copies were not masked. `path` is as fingerprints hash it.
 */
export function earlierWaivers(
  manifest: Manifest,
  files: readonly { readonly path: string; readonly found: readonly Found[] }[],
): Map<string, string> {
  if (!hasEarlierWaivers(manifest)) return new Map();
  const all = files.flatMap(({ path, found }) => found.map((one) => ({ path, one })));
  const waived = new Set(manifest.waivers.map(({ fingerprint }) => fingerprint));
  const unused = new Set(waived);
  const byValue = new Map<string | undefined, string>();
  const take = ({ inputs }: Found, waiver: string) => {
    unused.delete(waiver);
    if (inputs) byValue.set(inputs.valueDigest, waiver);
  };
  for (const { one } of all) if (waived.has(one.fingerprint)) take(one, one.fingerprint);
  const open = all.filter(({ one }) => one.inputs && !waived.has(one.fingerprint));
  let failures = 0;
  for (const { path, one } of open) {
    if (unused.size === 0 || failures > MOST_FAILURES) break;
    if (byValue.has(one.inputs?.valueDigest)) continue;
    const waiver = find(otherFingerprints(path, one), unused);
    if (waiver) take(one, waiver);
    else failures++;
  }
  return new Map(
    open.flatMap(({ one }) => {
      const waiver = byValue.get(one.inputs?.valueDigest);
      return waiver ? [[one.fingerprint, waiver]] : [];
    }),
  );
}

function find(fingerprints: Iterable<string>, among: ReadonlySet<string>): string | undefined {
  for (const fingerprint of fingerprints) if (among.has(fingerprint)) return fingerprint;
  return undefined;
}
