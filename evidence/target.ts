import { foldName } from '../rubric/names.ts';
import { letterPattern, matchesOf } from '../secrets/patterns.ts';
import type { Transcript } from './transcript/transcript.ts';

const hostPattern = letterPattern(
  String.raw`://([\p{L}\d_.-]+)\S*|(?<![\p{L}\d@/._-])([\p{L}\d][\p{L}\d.-]*\.[\p{L}]{2,})`,
  'g',
);

/** The hosts that a text names, with or without a scheme, in lower case and with no `www.`. */
export function hostsIn(text: string): string[] {
  const words = text.slice(0, 2000).toLowerCase();
  return matchesOf(hostPattern(words), words)
    .map(([, inUrl, bare]) => (inUrl ?? bare ?? '').replace(/^www\.|\.$/g, ''))
    .filter((host) => !/\.(?:js|json|ya?ml|txt)$/.test(host));
}

/** A host without a first label, such as `api.`, that only names one part of a service. */
const serviceOf = (host: string): string => host.replace(/^(?:api|app|console|dashboard|docs)\.(?=.+\.)/, '');

const liesUnder = (host: string, other: string): boolean =>
  host === other || (other.includes('.') && `.${host}`.endsWith(`.${serviceOf(other)}`));

/** Whether two lists name one service: they share a host, or one's host lies under the other's. */
export const shareService = (ours: readonly string[], theirs: readonly string[]): boolean =>
  ours.some((a) => theirs.some((b) => liesUnder(a, b) || liesUnder(b, a)));

/** The name in the title: "Acme" in "Probe transcript — Acme (e2e)". */
export function titledName({ blocks }: Transcript): string | undefined {
  const title = blocks.find(({ headings }) => headings.length > 0)?.headings[0] ?? '';
  return /^probe transcript\s*[—–:-]+\s*([^(|]{1,60}?)\s*(?:\(|$)/i.exec(title)?.[1];
}

/** The slug that a transcript implies: its entry's file name, else the name in its title, else its target's host. */
export function slugOf(transcript: Transcript): string | undefined {
  const stem = /([^/\\]+)\.\w+$/.exec(transcript.entryPath?.value ?? '')?.[1]?.toLowerCase();
  if (stem && stem !== 'entry') return stem;
  const name = titledName(transcript);
  return name ? foldName(name) : hostsIn(transcript.header.find(({ fact }) => fact === 'target')?.cell.plain ?? '')[0];
}
