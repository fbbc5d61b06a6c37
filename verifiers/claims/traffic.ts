import type { Run } from '../../evidence/run.ts';
import { hostsIn, shareService } from '../../evidence/target.ts';
import { foldName } from '../../rubric/names.ts';
import { listOf } from '../../schema/words.ts';
import type { ClaimFindings, Gaps } from './findings.ts';

/** A run whose logs and exchanges all show other services is about something else, whatever it is filed under. */
export function compareWithTraffic(
  { entry, transcript, egress, exchanges, assessment }: Run,
  findings: ClaimFindings,
  gaps: Gaps,
): void {
  const rows = transcript?.header.filter(({ fact }) => fact === 'target').map(({ cell }) => cell.plain) ?? [];
  const target = [...new Set([entry?.value.target ?? '', ...rows].flatMap(hostsIn))];
  const asked = exchanges.flatMap(({ url }) => (url ? hostsIn(url).slice(0, 1) : []));
  const reached = [
    ...new Set([...egress.hosts.filter(({ allowed }) => allowed > 0).map(({ host }) => host), ...asked]),
  ];
  // A log that is set to show only refusals says nothing of where the probe went.
  if (target.length === 0 || reached.length === 0) return;
  const seen = [...reached, ...egress.hosts.map(({ host }) => host)];
  // A service's API may have a domain of its own, such as acme-api.example for acme.example.
  const slug = foldName(assessment.target ?? '');
  if (
    shareService(seen, target) ||
    (slug && seen.some((host) => `-${host.replaceAll('.', '-')}-`.includes(`-${slug}-`)))
  )
    return;
  findings.warn('other-target', 'no log or exchange of this run shows its target', {
    at: entry?.place('target'),
    claimed: listOf(target, 3),
    computed: listOf(reached, 5),
    hint: "If the target's API has another host, name it in the Target row of the transcript. Otherwise this is another target's run.",
  });
  if (!gaps.isFormat1) gaps.add('nothing shows that the target was contacted');
}
