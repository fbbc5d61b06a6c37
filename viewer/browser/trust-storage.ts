// Keeps what a reader trusts from one page of a site to the next, until the tab is closed. A page that stands alone
// keeps nothing: files may share their storage, so one page could plant a key for another.
import type { Trust } from './audit-runner.ts';

function keyFor(top: string | undefined): string | undefined {
  if (top === undefined || location.protocol === 'file:') return undefined;
  return `probeseal trust ${new URL(top || '.', location.href).pathname}`;
}

export function recallTrust(top: string | undefined): readonly Trust[] | undefined {
  const key = keyFor(top);
  try {
    return key ? JSON.parse(sessionStorage.getItem(key) ?? '[]') : undefined;
  } catch {
    return undefined;
  }
}

export function keepTrust(top: string | undefined, trust: readonly Trust[]): void {
  const key = keyFor(top);
  try {
    if (key) sessionStorage.setItem(key, JSON.stringify(trust));
  } catch {
    // A browser may refuse storage. The trust then lasts as long as the page.
  }
}
