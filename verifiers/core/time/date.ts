// Whether the entry's date fits the times that others vouch for.
import { formatTime } from '../../../schema/words.ts';
import type { Findings } from '../findings.ts';
import type { CoreRun } from '../run.ts';

export type DateCode = 'postdated' | 'sealed-late' | 'notary-date' | 'notary-spread' | 'undated';

/** In milliseconds. */
export interface Period {
  readonly start: number;
  readonly end: number;
}

interface Vouched {
  /** The time of the earliest trusted timestamp. */
  readonly sealedBy: number | undefined;
  /** When trusted notaries captured the run's traffic. */
  readonly captured: readonly Period[];
}

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
/** A date begins first at UTC+14. */
const EARLIEST_ZONE = 14 * HOUR;

/** The start of the day in UTC. A time of day may follow the date, and is not read. */
function startOf(written: string): number | undefined {
  const date = /^\d{4}-\d\d-\d\d(?!\d)/.exec(written)?.[0];
  const start = Date.parse(`${date}T00:00:00Z`);
  return !Number.isNaN(start) && formatTime(start).slice(0, 10) === date ? start : undefined;
}

/** Gives the date, if the entry has one and there is something to compare it with. */
export function checkDate({ entry }: CoreRun, { sealedBy, captured }: Vouched, findings: Findings<DateCode>) {
  if (sealedBy === undefined && captured.length === 0) return undefined;
  const written = entry?.value.probe?.date?.trim();
  const [start, at] = [startOf(written ?? ''), entry?.place('probe', 'date')];
  if (start === undefined) {
    const hint = 'Give the entry a `probe.date` such as 2026-01-31.';
    if (written) findings.warn('undated', "the entry's date is not YYYY-MM-DD, so it was not compared", { at, hint });
    return undefined;
  }
  const claimed = formatTime(start).slice(0, 10);

  if (sealedBy !== undefined) {
    const context = { at, claimed, computed: formatTime(sealedBy) };
    if (sealedBy < start - EARLIEST_ZONE) {
      findings.error('postdated', 'the run is dated after its timestamp, in every time zone', {
        ...context,
        hint: 'The run existed before the day that it claims. Do not rely on its date.',
      });
    } else if (sealedBy > start + DAY + 7 * DAY) {
      const days = Math.floor((sealedBy - start) / DAY);
      findings.warn('sealed-late', `nothing shows that the run existed until ${days} days after its date`, {
        ...context,
        hint: 'A timestamp is only an upper bound. To make it a close one, sign a checkpoint with --tsa soon after each run.',
      });
    }
  }
  const far = captured.filter((period) => period.end < start - DAY || period.start > start + DAY + DAY);
  if (far[0]) {
    const context = { at, claimed, computed: formatTime(far[0].start) };
    if (far.length === captured.length) {
      findings.error('notary-date', "the run's date is more than a day from the times that the notary signed", {
        ...context,
        hint: 'Give the entry the date on which the probe ran.',
      });
    } else {
      findings.warn('notary-spread', "some of the captures are more than a day from the run's date", {
        ...context,
        hint: 'A probe may wait days between lifetimes. See whether the verdict rests on the answers of that other day.',
      });
    }
  }
  return claimed;
}
