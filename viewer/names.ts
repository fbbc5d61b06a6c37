// The names of the files that stand for a target or a run. A slug comes from the evidence, so none is used as it is.
import { platform } from '#platform';
import type { RunHeading } from '../evidence/heading.ts';
import { toUtf8 } from '../schema/bytes.ts';

const PLAIN = /^[a-z\d][a-z\d.-]{0,63}$/;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/;

const readable = (slug: string): string =>
  slug
    .slice(0, 40)
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '');

/** A slug that is not a plain file name gets a `_`, which no plain one has, and a hash. */
function stemOf(target: string | null): string {
  if (target === null) return '_unknown';
  if (PLAIN.test(target) && !WINDOWS_DEVICE.test(target)) return target;
  return `${readable(target)}_${platform.sha256Hex(toUtf8(target)).slice(0, 16)}`;
}

export const targetPagePath = (target: string | null): string => `targets/${stemOf(target)}.html`;
export const badgePath = (target: string | null): string => `badges/${stemOf(target)}.svg`;

/** Such as "acme-2026-09-05-c4xqk2mb.car". It is safe in a shell, and the id's part tells two runs of a day apart. */
export function downloadName({ run, target, started }: Pick<RunHeading, 'run' | 'target' | 'started'>): string {
  const parts = [readable(target ?? '') || 'run', readable(started?.slice(0, 10) ?? ''), run.slice(7, 15)];
  return `${parts.filter(Boolean).join('-')}.car`;
}
