// Decides which quotes and which stored files describe the same step.

import type { Body } from '../../schema/body.ts';
import { equalJson, isJsonArray, isJsonObject } from '../../schema/exact-json.ts';
import { extensionsOf, foldStepName, type StepName } from '../../schema/step-name.ts';
import type { Fragment, Quote } from './accounts.ts';
import { placeEntries, type StepEvidence } from './entries.ts';

const BODY_EXTENSIONS = ['body', 'json', 'har', 'out', 'stdout', 'txt', 'html', 'xml', 'log'];
const [EMPTY, NO_BODY] = [50, 100];
/** Past this many, likeness says nothing, and trying every pair would be slow. */
const MOST_ALIKE = 16;
const MOST_UNLABELLED = 1000;

/** Lower is likelier to be the step's answer. Files of the same rank are several attempts at the step. */
function bodyRank({ body, file }: Fragment): number {
  if (!body) return NO_BODY;
  const known = BODY_EXTENSIONS.indexOf(extensionsOf(file.path).at(-1) ?? '');
  return (file.size === 0 ? EMPTY : 0) + (known < 0 ? BODY_EXTENSIONS.length : known);
}

const bestRank = ({ fragments }: { readonly fragments: readonly Fragment[] }): number =>
  fragments.reduce((best, one) => Math.min(best, bodyRank(one)), NO_BODY);
const hasBody = (pairing: StepEvidence): boolean => bestRank(pairing) < EMPTY;

/** Whether an outranked file tells another answer. Unless named as JSON it must share a key, which a `-w` report does not. */
function isRival(fragment: Fragment, answer: Body | undefined): boolean {
  const rank = bodyRank(fragment);
  const json = rank < BODY_EXTENSIONS.length ? fragment.body?.json : undefined;
  if (json === undefined || equalJson(answer?.json, json)) return false;
  if (BODY_EXTENSIONS[rank] === 'json') return true;
  const other = answer?.json;
  if (isJsonArray(json)) return isJsonArray(other);
  return isJsonObject(json) && isJsonObject(other) && [...json.keys()].some((key) => other.has(key));
}

/**
 * Each body that could be a step's answer, the likeliest last. A file with a likelier name does not hide another file
 * that contradicts it.
 */
export function bodiesOf(fragments: readonly Fragment[]): Body[] {
  const best = bestRank({ fragments });
  const likeliest = fragments.filter((fragment) => bodyRank(fragment) === best);
  const rivals = fragments.filter((fragment) => bodyRank(fragment) > best && isRival(fragment, likeliest.at(-1)?.body));
  return [...rivals, ...likeliest].flatMap(({ body }) => body ?? []);
}

/** `step1` and `01-key`, or `05-get` and `05-get-response`; but not `05-get-request`. */
function areAlike(a: StepName, b: StepName): boolean {
  const [short = '', long = ''] = [foldStepName(a.name), foldStepName(b.name)].sort((x, y) => x.length - y.length);
  return short === '' || (long.includes(short) && !/req|payload|input/.test(long.replace(short, '')));
}

/** Joins the names that one number goes by, where they can only be one step. */
function joinNamesakes(namesakes: StepEvidence[]): StepEvidence[] {
  if (!namesakes[0]?.step.number || namesakes.length < 2 || namesakes.length > MOST_ALIKE) return namesakes;
  const kept = new Set(namesakes);
  for (const guest of namesakes.filter(({ quotes }) => quotes.length === 0).sort((a, b) => bestRank(a) - bestRank(b))) {
    const others = [...kept].filter((host) => host !== guest && !(hasBody(host) && hasBody(guest)));
    const alike = others.filter((host) => areAlike(host.step, guest.step));
    const quoted = alike.filter(({ quotes }) => quotes.length > 0);
    const lone = namesakes.length === 2 ? others.filter(({ fragments }) => fragments.length === 0) : [];
    const [host, rival] = [quoted, alike, lone].find((hosts) => hosts.length > 0) ?? [];
    if (!host || rival) continue;
    host.inferred ||= alike.length === 0 || bestRank(guest) === BODY_EXTENSIONS.length;
    if (!host.step.name) host.step = guest.step;
    for (const fragment of guest.fragments) host.fragments.push(fragment);
    kept.delete(guest);
  }
  return [...kept];
}

/** Gives a command with no label to the one unquoted step whose name it spells, as `tool key create` does `05-key-create`. */
function pairByCommand(pairings: readonly StepEvidence[], unlabelled: readonly Quote[]): void {
  const unquoted = pairings.filter(({ quotes, step }) => quotes.length === 0 && step.number && step.name.length > 2);
  const names = new Map(
    unquoted.slice(0, MOST_UNLABELLED).map((pairing) => [foldStepName(pairing.step.name), pairing]),
  );
  for (const quote of unlabelled.slice(0, MOST_UNLABELLED)) {
    const command = foldStepName(quote.command?.slice(0, 500) ?? '');
    const [found, rival] = [...names].filter(([name]) => command.includes(name));
    if (!found || rival) continue;
    found[1].quotes.push(quote);
    found[1].inferred = true;
  }
}

export function gatherSteps(quotes: readonly Quote[], fragments: readonly Fragment[]): StepEvidence[] {
  const numbers = new Map<string, Map<string, StepEvidence>>();
  const pairingOf = (step: StepName): StepEvidence => {
    const [names, name] = [numbers.get(step.number) ?? new Map<string, StepEvidence>(), foldStepName(step.name)];
    const pairing = names.get(name) ?? { step, quotes: [], fragments: [], inferred: false };
    numbers.set(step.number, names.set(name, pairing));
    return pairing;
  };
  for (const quote of quotes) if (quote.step) pairingOf(quote.step).quotes.push(quote);
  for (const fragment of fragments) if (fragment.step) pairingOf(fragment.step).fragments.push(fragment);

  const pairings = [...numbers.values()].flatMap((names) => joinNamesakes([...names.values()]));
  const further = placeEntries(pairings, fragments, (pairing) => !hasBody(pairing));
  const commands = quotes.filter(({ step }) => !step);
  if (commands.length > 0) pairByCommand(pairings, commands);
  return [...pairings, ...further];
}
