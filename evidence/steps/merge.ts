// Makes one answer of what a step's several files hold.

import type { Body } from '../../schema/body.ts';
import type { Exchange, StoredStep } from '../../schema/exchange.ts';
import { purposeOf } from '../../verifiers/core/steps/plain.ts';
import type { Fragment, FragmentKind } from './accounts.ts';
import { bodiesOf } from './pair.ts';

/** Which kind of file is believed first. A step line is curl's own result, whereas a head may be a proxy's. */
const PRECEDENCE: readonly FragmentKind[] = ['step-line', 'headers', 'har', 'agent-log', 'trace', 'body'];

type Answers = Pick<StoredStep, 'exchanges' | 'response' | 'rivals' | 'output'>;

/** Each way in which a file differs from the response, as an answer of its own. */
function rivalsOf(response: Exchange, fragments: readonly Fragment[], bodies: readonly Body[]): Exchange[] {
  const key = response.status === undefined ? 'exit' : 'status';
  const dissenting = fragments.filter(
    (one) => one[key] !== undefined && one[key] !== response[key] && !(one.maybeProxy && response.status === 0),
  );
  return [
    ...dissenting.map((one) => ({ ...response, [key]: one[key], place: one.place })),
    ...bodies.slice(0, -1).map((body) => ({ ...response, body })),
  ];
}

/** One answer from several files. If there were several attempts, the last one is used. */
export function mergeFragments(fragments: readonly Fragment[], label?: string): Answers {
  const ranked = fragments.toReversed().sort((a, b) => PRECEDENCE.indexOf(a.kind) - PRECEDENCE.indexOf(b.kind));
  const stated = <Key extends keyof Fragment>(key: Key) => ranked.find((one) => one[key] !== undefined)?.[key];
  const lead = ranked.find(({ status }) => status !== undefined) ?? ranked[0];
  if (!lead) return { exchanges: [], response: undefined, rivals: [], output: undefined };
  const bodies = bodiesOf(fragments);
  const response: Exchange = {
    origin: lead.origin,
    label,
    command: stated('command'),
    method: stated('method'),
    url: stated('url'),
    requestHeaders: stated('requestHeaders'),
    requestBody: stated('requestBody'),
    status: lead.status,
    exit: stated('exit'),
    durationMs: stated('durationMs'),
    size: stated('size'),
    at: stated('at'),
    headers: ranked.find(({ headers }) => headers.length > 0)?.headers ?? [],
    body: bodies.at(-1),
    place: lead.place,
  };
  // An entry of a HAR file or a log is a whole exchange.
  const entries = fragments.filter((one) => one.title !== undefined && one.kind === lead.kind && one !== lead);
  const earlier = ranked.find((one) => one.earlier?.length)?.earlier ?? [];
  return {
    exchanges: [...[...entries, ...earlier].map((one) => ({ ...one, label })), response],
    response,
    rivals: rivalsOf(response, fragments, bodies),
    output: stated('output') ?? ranked.find(({ body, file }) => body && purposeOf(file.path) === 'output')?.body,
  };
}
