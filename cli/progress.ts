import type { Progress } from '../store/parallel/progress.ts';

const BAR_WIDTH = 24;
const QUIET_MS = 300;
const REDRAW_MS = 80;
const CLEAR_LINE = '\r\x1b[K';

/** Shows a bar on stderr while `work` runs: only on a terminal, and only once the work proves to be slow. */
export async function withProgress<T>(label: string, work: (progress: Progress) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return work(() => {});
  let next = performance.now() + QUIET_MS;
  try {
    return await work((done, total) => {
      if (performance.now() < next) return;
      next = performance.now() + REDRAW_MS;
      const filled = Math.round((BAR_WIDTH * Math.min(done, total)) / Math.max(total, 1));
      process.stderr.write(`${CLEAR_LINE}${label} [${'#'.repeat(filled).padEnd(BAR_WIDTH, '.')}] ${done}/${total}`);
    });
  } finally {
    process.stderr.write(CLEAR_LINE);
  }
}
