import type { Progress } from '../store/progress.ts';
import { stderr } from './streams.ts';

const BAR_WIDTH = 24;
const QUIET_MS = 300;
const REDRAW_MS = 80;
const CLEAR_LINE = '\r\x1b[K';

const onTerminal = (): boolean => stderr.isTTY && process.env.TERM !== 'dumb';

/** A bar on stderr, which appears only once the work proves to be slow. */
function bar(label: string): Progress {
  let next = performance.now() + QUIET_MS;
  return (done, total) => {
    if (performance.now() < next) return;
    next = performance.now() + REDRAW_MS;
    const filled = Math.round((BAR_WIDTH * Math.min(done, total)) / Math.max(total, 1));
    stderr.write(`${CLEAR_LINE}${label} [${'#'.repeat(filled).padEnd(BAR_WIDTH, '.')}] ${done}/${total}`);
  };
}

/** Shows a bar while `work` runs, on a terminal only. */
export async function withProgress<T>(label: string, work: (progress: Progress) => Promise<T>): Promise<T> {
  if (!onTerminal()) return work(() => {});
  try {
    return await work(bar(label));
  } finally {
    stderr.write(CLEAR_LINE);
  }
}
