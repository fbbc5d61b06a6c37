// What a proxy let through, refused and had signed.
import type { Notarised } from '../../recorder/notary/relay.ts';
import type { HostTraffic } from '../../recorder/traffic.ts';
import { describeNumbers } from '../../schema/notary.ts';
import { plural } from '../../schema/words.ts';
import { type Piece, paint, table } from './text.ts';

export function renderNotarised(notarised: Notarised | undefined): Piece[] {
  return notarised ? [`Signed by the notary in ${notarised.statement}: ${describeNumbers(notarised.numbers)}.`] : [];
}

export function renderTraffic(traffic: readonly HostTraffic[], captured: number | undefined): Piece[] {
  const list = (title: Piece, outcome: 'allowed' | 'failed' | 'blocked'): Piece[] => {
    const rows = traffic.filter((row) => row[outcome] > 0);
    const cells = rows.map((row) => [row.destination, plural(row[outcome], 'connection')]);
    return rows.length > 0 ? [title, ...table(cells, '  ')] : [];
  };
  const refused = list(paint('yellow', 'Refused:'), 'blocked');
  return [
    ...(captured === undefined ? [] : [`Captured: ${plural(captured, 'request')}.`]),
    ...list('Reached:', 'allowed'),
    ...list('Allowed, but not reachable (the log says why):', 'failed'),
    ...(refused.length > 0 ? refused : ['Refused: no host.']),
  ];
}
