/** The entry point of the bundle. Each part of it is set up only when it is first imported. */
import { isMainThread } from 'node:worker_threads';

if (isMainThread) import('./main.ts').then(({ main }) => main(process.argv.slice(2)));
else import('../store/parallel/worker.ts').then(({ serve }) => serve());
