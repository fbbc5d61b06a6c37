import type { ProfileNote, Proof } from '../../evidence/proof.ts';
import { foldSpace } from '../../rubric/conditions/condition.ts';
import type { Citation } from '../../rubric/conditions/outcome.ts';
import { excerpt, placeOf, shortDigest } from '../../schema/words.ts';
import { line, type Piece, paint } from './text.ts';

const AROUND = 24;
const RESULTS = { true: paint('green', 'holds'), false: paint('red', 'false'), unchecked: paint('yellow', 'untested') };

/** The cited bytes between brackets, with a little of what stands around them. */
function inContext(cited: Citation): Piece {
  const [before, after] = [foldSpace(cited.before).trimStart(), foldSpace(cited.after).trimEnd()];
  const lead = before.length > AROUND ? `…${before.slice(-AROUND)}` : before;
  const text = paint('bold', `«${excerpt(foldSpace(cited.text), 160)}»`);
  return line`  ${paint('dim', `${placeOf(cited)}: ${lead}`)}${text}${paint('dim', after.length > AROUND ? `${after.slice(0, AROUND)}…` : after)}`;
}

/** Each condition, and below it what it read. `null` means that these points need no evidence. */
export function renderProof(proof: readonly Proof[] | null): Piece[] {
  if (proof?.length === 0) return [paint('yellow', 'cites no evidence')];
  return (proof ?? []).flatMap(({ source, condition, result, why, cited }) => [
    line`${RESULTS[result]}: ${condition}${source === 'requires' ? paint('dim', ' (the rubric requires it)') : ''}`,
    ...(cited ? [inContext(cited)] : why ? [paint('dim', `  ${why}`)] : []),
  ]);
}

export function renderProfile(profile: ProfileNote | null): Piece[] {
  if (!profile) return [];
  const { path, sha256, sealed, rules } = profile;
  const opening = `Read through ${sealed ? "the publisher's" : 'your'} profile, ${path} (${shortDigest(sha256)}).`;
  return [
    rules.length > 0
      ? `${opening} These rules are ${sealed ? "the publisher's" : 'your'} own, and are not in the rubric:`
      : opening,
    ...rules.map((rule) => `  - ${rule}`),
  ];
}
