// Does the transcript rest on anything that did not pass through the proxy?
import { readCitations } from '../../evidence/egress/citations.ts';
import { groupBy } from '../../evidence/groups.ts';
import { parseEndpoint } from '../../evidence/proxy/endpoint.ts';
import type { Run } from '../../evidence/run.ts';
import type { Step } from '../../evidence/steps/steps.ts';
import { excerpt, listOf, plural } from '../../schema/words.ts';
import { strayAnswers } from './exchanges.ts';
import type { EgressFindings } from './findings.ts';

const HTTP_CALL = /^(?:\$ )?(?:curl|wget|GET|HEAD|POST|PUT|PATCH|DELETE)\s/;
const URL_ARGUMENT = /(?<=\s["']?)https?:\/\/[\w.:[\]-]{1,300}(?=[/?\s"']|$)/g;

/** The hosts that a step's command addresses, if a server answered it. A proxy gives only 403, 407 and 5xx itself. */
function hostsCalled({ command = '', response, quoted }: Step): string[] {
  const status = response?.status ?? quoted?.status ?? 0;
  if (status < 200 || status >= 400 || !HTTP_CALL.test(command)) return [];
  return [...command.slice(0, 4000).matchAll(URL_ARGUMENT)].flatMap(([url]) => parseEndpoint(url)?.host ?? []);
}

export function checkCoverage(run: Run, findings: EgressFindings): void {
  const { egress, transcript, steps } = run;
  const reached = new Set(egress.hosts.filter(({ allowed }) => allowed > 0).map(({ host }) => host));
  const cited = (transcript ? readCitations(transcript) : []).filter(({ value }) => !reached.has(value.host));
  for (const citations of groupBy(cited, ({ value }) => value.host)) {
    const [{ value, place }] = citations;
    const message = `the transcript quotes ${plural(citations.length, 'page')} from ${value.host}, which no log shows as reached`;
    findings.warn('coverage', message, {
      at: place,
      claimed: listOf(
        citations.map(({ value }) => excerpt(value.page)),
        3,
      ),
      computed: `no connection to ${value.host}`,
      hint: 'The verdict may rest on text that is not in the evidence. Fetch such pages as steps, inside the sandbox.',
    });
  }

  // A host off the allowlist is reported as that.
  const strays = new Set(strayAnswers(run).map(({ endpoint }) => endpoint.host));
  const unseen = steps.flatMap((step) => {
    const hosts = hostsCalled(step);
    return hosts.some((host) => reached.has(host) || strays.has(host))
      ? []
      : hosts.slice(-1).map((host) => ({ host, step }));
  });
  for (const calls of groupBy(unseen, ({ host }) => host)) {
    const [{ host, step }] = calls;
    const names = calls.map(({ step }) => step.label);
    const labels = `${names.length > 1 ? 'steps' : 'step'} ${listOf(names, 4)}`;
    findings.warn('coverage', `${labels} got an answer from ${host}, which no log shows as reached`, {
      at: (step.quoted ?? step.response)?.place,
      claimed: excerpt(step.command ?? ''),
      computed: `no connection to ${host}`,
      hint: 'Either the request went round the proxy, or part of the log is missing.',
    });
  }
}
