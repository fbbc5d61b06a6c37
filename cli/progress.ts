import type { Progress } from '../store/progress.ts';
import { hugeReadWatchers } from '../store/system/huge-reads.ts';
import { stderr } from './outlet.ts';

const BAR_WIDTH = 24;
const QUIET_MS = 300;
const REDRAW_MS = 80;
const CLEAR_LINE = '\r\x1b[K';

/** `performance` would load a dozen of Node's modules. */
const now = (): number => process.uptime() * 1000;

const onTerminal = (): boolean => stderr.isTerminal && process.env.TERM !== 'dumb';

/** A bar on stderr, which appears only once the work proves to be slow. */
function bar(label: string): Progress {
  let next = now() + QUIET_MS;
  return (done, total) => {
    if (now() < next) return;
    next = now() + REDRAW_MS;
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

/** The file is not named, since its name has not been scanned yet. */
export function showHugeReads(): void {
  const draw = bar('reading a large file, in MiB');
  hugeReadWatchers.push((done, total) => {
    if (!onTerminal()) return;
    if (done < total) draw(Math.floor(done / 2 ** 20), Math.ceil(total / 2 ** 20));
    else stderr.write(CLEAR_LINE);
  });
}
