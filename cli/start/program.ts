/** The whole program: every command, and what a worker thread does. */
import { isMainThread } from 'node:worker_threads';
import type { Loaders } from '../main.ts';

/** A command's code is loaded only when it is run. */
const LOADERS: Loaders = {
  archive: () => import('../commands/archive.ts'),
  audit: () => import('../commands/audit.ts'),
  cat: () => import('../commands/cat.ts'),
  checkout: () => import('../commands/checkout.ts'),
  checkpoint: () => import('../commands/checkpoint.ts'),
  diff: () => import('../commands/diff.ts'),
  draft: () => import('../commands/draft.ts'),
  explain: () => import('../commands/explain.ts'),
  export: () => import('../commands/export.ts'),
  fsck: () => import('../commands/fsck.ts'),
  history: () => import('../commands/history.ts'),
  import: () => import('../commands/import.ts'),
  init: () => import('../commands/init.ts'),
  inspect: () => import('../commands/inspect.ts'),
  keygen: () => import('../commands/keygen.ts'),
  list: () => import('../commands/list.ts'),
  log: () => import('../commands/log.ts'),
  notary: () => import('../commands/notary.ts'),
  proxy: () => import('../commands/proxy.ts'),
  publish: () => import('../commands/publish.ts'),
  pull: () => import('../commands/pull.ts'),
  purge: () => import('../commands/purge.ts'),
  record: () => import('../commands/record.ts'),
  redact: () => import('../commands/redact.ts'),
  compact: () => import('../commands/compact.ts'),
  reindex: () => import('../commands/reindex.ts'),
  report: () => import('../commands/report.ts'),
  rescore: () => import('../commands/rescore.ts'),
  retract: () => import('../commands/retract.ts'),
  scan: () => import('../commands/scan.ts'),
  show: () => import('../commands/show.ts'),
  status: () => import('../commands/status.ts'),
  step: () => import('../commands/step.ts'),
};

if (isMainThread) import('../main.ts').then(({ main }) => main(process.argv.slice(2), LOADERS));
else import('../../operations/bulk/worker.ts').then(({ serve }) => serve());
