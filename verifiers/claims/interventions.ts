import type { Transcript } from '../../evidence/transcript/transcript.ts';
import type { Claim } from '../../rubric/claim.ts';
import { type ClaimFindings, CORRECT_ONE, type Gaps } from './findings.ts';

/** The first count of human interventions against the entry's, and against any higher one that the transcript gives later. */
export function compareInterventions(
  { humanInterventions: first, interventionCounts }: Transcript,
  entered: Claim<number> | undefined,
  findings: ClaimFindings,
  gaps: Gaps,
): void {
  if (!first) return;
  const higher = interventionCounts.find(({ value }) => value > first.value);
  if (higher) {
    const message = `the transcript gives the human interventions as ${first.value}, and seems to give ${higher.value} here`;
    const hint = 'Give the count for the whole run first, as in "Human interventions: 1".';
    findings.warn('unclear', message, { at: higher.place, claimed: first.value, computed: higher.value, hint });
    gaps.doubt('the human interventions');
  } else if (entered && entered.value !== first.value) {
    const message = `the entry gives the human interventions as ${entered.value}, and the transcript as ${first.value}`;
    findings.error('interventions', message, {
      at: first.place,
      claimed: entered.value,
      computed: first.value,
      hint: CORRECT_ONE,
    });
  }
}
