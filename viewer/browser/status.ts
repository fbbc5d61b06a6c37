// What the page says of its own work, above everything else.
import { excerpt, listOf, shortId } from '../../schema/words.ts';
import { type Content, type Html, html } from '../html.ts';
import { fragmentOf, idIn } from '../location.ts';
import { downloadName } from '../names.ts';
import { remedy } from '../views/advice.ts';
import { notice } from '../views/badge.ts';
import { code, list } from '../views/parts.ts';
import type { Trust } from './audit-runner.ts';
import type { Bundle, Bundles } from './bundles.ts';
import type { Discrepancy } from './facts.ts';
import type { Failure } from './failure.ts';
import { type Audit, type State, sameItems } from './state.ts';

const MOST_OFFERED = 3;

/** main.ts says what each does. */
export type Action = 'pick' | 'retry' | 'distrust';

const button = (action: Action, words: Content, value = 0): Html =>
  html`<button class="link" data-action="${action}" value="${value}">${words}</button>`;

const linkTo = (runs: readonly string[], words: Content): Html => html`<a href="${fragmentOf({ runs })}">${words}</a>`;

const sentence = (message: string): string => (/[.?]$/.test(message) ? message : `${message}.`);

export const failureNotice = (title: string, { message, hint }: Failure): Content =>
  notice('bad', html`<strong>${title}:</strong> ${sentence(message)} ${remedy(hint)}`);

function notFetched({ message }: Failure): Content {
  const advice =
    location.protocol === 'file:'
      ? 'A browser will not let a page that was opened as a file fetch a bundle. Serve the site over HTTP, or'
      : html`A bundle could not be fetched (${message}). ${button('retry', 'Try again')}, or`;
  return notice(
    'open',
    html`<strong>Not rechecked.</strong> ${advice} ${button('pick', 'choose the bundle yourself')}.`,
  );
}

function absent(names: readonly string[], file: string | undefined): Content {
  const runs = names.map((name, at) => [at > 0 && ' and ', code(excerpt(idIn(name)))]);
  return notice(
    'open',
    html`<strong>This address is of a run that the page does not hold:</strong> ${runs}.
${button('pick', 'Choose its bundle')}, and it opens here${file !== undefined && html` at ${code(excerpt(file))}`}.`,
  );
}

function sourceOf(bundles: readonly Bundle[]): Content {
  const sources = bundles.map(({ from, path }) =>
    from === 'reader' ? html`your ${code(path)}` : `the ${from}'s bundle`,
  );
  const [first, second] = sources;
  if (bundles.every(({ from }) => from === 'reader'))
    return [first, second && [' and ', second], ', not from anything that came with the page'];
  return first === second ? `${first}s` : [first, second && [' and ', second]];
}

function differences(differing: readonly Discrepancy[]): Content {
  const quoted = (words?: string) => (words === undefined ? 'nothing' : `“${words}”`);
  const items = differing.map(
    ({ name, stated, found }) => `${name}: it said ${quoted(stated)}, and the audit gives ${quoted(found)}`,
  );
  return (
    items.length > 0 &&
    notice(
      'bad',
      html`<strong>The summary that came with this page differs from its evidence.</strong> One of the two was altered or is out of date, or the summary was made with a key or by another version of probeseal. What you see below is the new audit.${list(items)}`,
    )
  );
}

/** A host may serve one run's bundle under another's name. */
const wrongRunNotice = ({ name, heading }: Bundle): Content =>
  heading?.run !== idIn(name) &&
  notice(
    'bad',
    html`<strong>This is not the run that was asked for.</strong> The bundle of ${code(shortId(name))} holds ${code(heading?.run)}.`,
  );

/** Once the reader has given a bundle, offers to compare the run on show with the others. */
function comparisons(shown: Bundle, { all }: Bundles): Content {
  const isUsable = ({ from, heading }: Bundle) => (heading || from === 'page') && [from, shown.from].includes('reader');
  const others = all.filter((other) => idIn(other.name) !== idIn(shown.name) && isUsable(other));
  const links = others.slice(-MOST_OFFERED).map((other, at) => {
    const isLater = (other.heading?.started ?? '') > (shown.heading?.started ?? '');
    const runs = isLater ? [shown.name, other.name] : [other.name, shown.name];
    return [
      at > 0 && ' · ',
      linkTo(
        runs,
        html`Compare with ${code(other.from === 'site' && other.heading ? downloadName(other.heading) : other.path)}`,
      ),
    ];
  });
  return links.length > 0 && notice('info', links);
}

function auditStatus({ address }: State, audit: Audit, bundles: Bundles): Content {
  switch (audit.stage) {
    case 'idle':
      return false;
    case 'fetching':
      return notice('info', html`Fetching the evidence… You can also ${button('pick', 'choose a bundle yourself')}.`);
    case 'auditing':
      return notice('info', 'Auditing the evidence in your browser…');
    case 'absent':
      return absent(audit.names, address.open?.file);
    case 'unfetched':
      return notFetched(audit.failure);
    case 'unreadable':
      return failureNotice('Nothing could be audited', audit.failure);
    case 'done': {
      const [only, second] = audit.bundles;
      return [
        notice(
          'info',
          html`<strong>Audited in your browser</strong>, from ${sourceOf(audit.bundles)}. A publisher could alter this page: to be sure, <a href="#recheck">check it yourself</a>.`,
        ),
        audit.bundles.map(wrongRunNotice),
        differences(audit.differing),
        only && !second && comparisons(only, bundles),
      ];
    }
  }
}

function trustView(trust: readonly Trust[]): Content {
  const items = trust.map(({ words, files }, at) => {
    const paths = listOf(files.map(({ path }) => path));
    const remove = button('distrust', html`Remove<span class="for-readers"> ${paths}</span>`, at);
    return html`${code(listOf(words) || 'nothing')}, from ${code(paths)}. ${remove}`;
  });
  return items.length > 0 && notice('info', html`Every audit here uses what you trust:${list(items)}`);
}

export function statusView(state: State, audit: Audit, bundles: Bundles): Content {
  const isAway = bundles.own.length > 0 && !sameItems(state.address.runs, bundles.own);
  return [
    state.refusals.map((failure) => failureNotice('A file was not used', failure)),
    auditStatus(state, audit, bundles),
    trustView(state.trust),
    isAway && html`<p class="way-back">${linkTo(bundles.own, '← What this page came with')}</p>`,
  ];
}
