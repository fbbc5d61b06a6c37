// Compares what a step's own files say of an answer with what the proxy saw.

import { parseEndpoint } from '../../evidence/proxy/endpoint.ts';
import type { Run } from '../../evidence/run.ts';
import type { Step } from '../../evidence/steps/steps.ts';
import type { Exchange } from '../../schema/exchange.ts';
import type { StoredFile } from '../../schema/sealed-run.ts';
import { excerpt } from '../../schema/words.ts';
import type { Findings } from '../check.ts';
import type { Capture } from '../core/steps/captures.ts';
import { finalCapture } from '../core/steps/join.ts';

export type StepFileCode = 'capture' | 'uncaptured';

const HINT = 'The capture is what the target sent. The probe, or someone after it, changed the file: probe again.';

/** The statuses with which the proxy answers in its own name, and the headers that it writes itself. */
const PROXY_STATUSES = [400, 403, 421, 502, 507];
const OF_THE_HOP = /^(?:connection|keep-alive|transfer-encoding|upgrade|content-length)$/;
const MASKED = -1;

/** A file's bytes before masking, with `MASKED` for each that a mask replaced. Nothing if they cannot be placed. */
function unmasked({ bytes, masks, original, size }: StoredFile): Int16Array | undefined {
  const length = masks.reduce((sum, mask) => sum + mask.replaces - mask.length, size);
  if (!bytes || masks.some((mask) => 'member' in mask) || length !== (original?.size ?? size) || length > 2 ** 25)
    return undefined;
  const cells = new Int16Array(length).fill(MASKED);
  let [from, to] = [0, 0];
  for (const { offset, length, replaces } of [...masks, { offset: size, length: 0, replaces: 0 }]) {
    if (offset < from || to + offset - from > cells.length) return undefined;
    cells.set(bytes.subarray(from, offset), to);
    [from, to] = [offset + length, to + offset - from + replaces];
  }
  return cells;
}

/** Whether two bodies are known to differ. A client that failed, like a capture that is cut, may have only the start. */
function bodiesDiffer(own: Exchange, { body, headers, method }: Capture): boolean {
  const kept = own.body?.whole;
  const isCoded = own.body?.text === undefined && headers.some(({ name }) => name === 'content-encoding');
  if (!kept || !body || isCoded || method === 'HEAD' || kept.sha256 === body.sha256) return false;
  const [told, seen] = [unmasked(kept), body.whole ? unmasked(body.whole) : new Int16Array()];
  if (!told || !seen) return false;
  if (told.length < seen.length ? !own.exit : told.length > seen.length && !body.cut) return true;
  return told.some((byte, at) => byte !== MASKED && (seen[at] ?? MASKED) !== MASKED && byte !== seen[at]);
}

/** A header of the step's that the target did not send. One that is masked, or is not ASCII, is not compared. */
function addedHeader(own: Exchange, { headers, record }: Capture) {
  const sent = [...headers, ...(record.response?.trailers ?? [])];
  return own.headers.find(({ name, value }) => {
    const values = sent.filter((header) => header.name.toLowerCase() === name).map((header) => header.value);
    const comparable = !OF_THE_HOP.test(name) && [value, ...values].every((text) => /^[ -~]*$/.test(text));
    return comparable && !values.includes(value) && (values.length === 0 || values.join(', ') !== value);
  });
}

/** Whether the answer that a step gives could have come from elsewhere than a captured target. */
function cameFromElsewhere({ status = 0, headers, url }: Exchange, captures: readonly Capture[], run: Run): boolean {
  const last = captures.at(-1);
  const isRedirected = last?.headers.some(({ name }) => name === 'location') ?? false;
  const isProxys = headers.some(({ name, value }) => name === 'server' && value.startsWith('probeseal-proxy/'));
  const tunnels = [...run.captures.sessions.values()].flatMap((session) => session.tunnels);
  const isTunnelled = tunnels.some(
    (entry) => isRedirected || parseEndpoint(entry)?.host === parseEndpoint(url ?? '')?.host,
  );
  const isAnswered = !isRedirected && captures.some((capture) => capture.url === url && capture.status);
  const isRefused = PROXY_STATUSES.includes(status) && !isAnswered && (isProxys || last?.status === 0);
  return status === 0 || isTunnelled || isRefused || captures.some((capture) => capture.status === undefined);
}

const duringCapture = ({ captures }: Run, at = Number.NaN): boolean =>
  [...captures.sessions.values()].some(
    ({ started, end }) => Date.parse(started) <= at && at <= Date.parse(end?.at ?? ''),
  );

export function checkStepFiles(
  { label, own, captures }: Step,
  run: Run,
  findings: Pick<Findings<StepFileCode>, 'error' | 'warn'>,
): void {
  if (own?.status === undefined) return;
  const [final, last] = [finalCapture(own, captures), captures.at(-1)];
  if (!final && cameFromElsewhere(own, captures, run)) return;
  if (!last) {
    if (!own.url || !duringCapture(run, own.at)) return;
    findings.warn(
      'uncaptured',
      `${own.place.file} gives an answer to ${label}, but the proxy captured no request of that step`,
      {
        at: own.place,
        hint: "That answer rests on the probe's word. Send every request through the proxy.",
      },
    );
  } else if (!final) {
    const computed = last.status || 'no answer';
    findings.error(
      'capture',
      `${own.place.file} gives ${label} status ${own.status}, but ${last.place.file} has ${computed}`,
      { at: own.place, claimed: own.status, computed, hint: HINT },
    );
  } else if (final.status) {
    // Only `step` is known to keep a response's body with nothing added.
    if (own.command && captures.every((one) => one.status !== own.status || bodiesDiffer(own, one))) {
      findings.error(
        'capture',
        `${own.body?.place.file} is not the body that ${final.place.file} records for ${label}`,
        { at: own.body?.place, hint: HINT },
      );
    }
    const added = captures.every((one) => addedHeader(own, one)) && addedHeader(own, final);
    if (!added) return;
    const claimed = excerpt(run.scrub(`${added.name}: ${added.value}`), 120);
    findings.error('capture', `${added.place.file} gives ${label} a header that ${final.place.file} does not have`, {
      at: added.place,
      claimed,
      hint: HINT,
    });
  }
}
