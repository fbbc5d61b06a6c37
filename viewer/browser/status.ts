// What the page says of its own work, above everything else.
import { listOf } from '../../schema/words.ts';
import { type Content, html } from '../html.ts';
import { notice } from '../views/badge.ts';
import { code, list } from '../views/parts.ts';
import type { Discrepancy } from './facts.ts';

export const working = (): Content => notice('info', 'Auditing the evidence in your browser…');

const sentence = (message: string): string => (/[.?]$/.test(message) ? message : `${message}.`);

export const failure = (title: string, { message, hint }: { message: string; hint: string }): Content =>
  notice('bad', html`<strong>${title}:</strong> ${sentence(message)} ${hint}`);

export function notFetched(cause: string): Content {
  const remedy =
    location.protocol === 'file:'
      ? 'A browser will not let a page that was opened as a file fetch its bundle. Serve the site over HTTP, or'
      : `The bundle could not be fetched (${cause}). Reload the page, or`;
  return notice(
    'open',
    html`<strong>Not rechecked.</strong> ${remedy} <a href="#recheck">choose the bundle yourself</a>.`,
  );
}

/** `own` names the reader's files, if they took the place of the page's. */
export function audited(
  own: readonly string[] | undefined,
  trusted: readonly string[],
  differing: readonly Discrepancy[],
): Content {
  const source = own
    ? html`from your ${code(listOf(own))}, not from anything that came with the page`
    : "from the page's bundle";
  const quoted = (words?: string) => (words === undefined ? 'nothing' : `“${words}”`);
  const items = differing.map(
    ({ name, stated, found }) => `${name}: it said ${quoted(stated)}, and the audit gives ${quoted(found)}`,
  );
  return [
    notice(
      'info',
      html`<strong>Audited in your browser</strong>, ${source}. A publisher could alter this page: to be sure, <a href="#recheck">check it yourself</a>.`,
    ),
    keysInUse(trusted),
    items.length > 0 &&
      notice(
        'bad',
        html`<strong>The summary that came with this page differs from its evidence.</strong> One of the two was altered or is out of date, or the summary was made with a key or by another version of probeseal. What you see below is the new audit.${list(items)}`,
      ),
  ];
}

export const keysInUse = (trusted: readonly string[]): Content =>
  trusted.length > 0 && notice('info', html`You trust ${code(listOf(trusted))}. Every audit here is held to that.`);
