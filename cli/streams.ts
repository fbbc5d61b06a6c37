// Stdout and stderr, with their failures handled. Commands write to these, and never to `process` itself.
import { showHidden } from '../evidence/hidden.ts';
import { EXIT } from './exit.ts';

/** There is nowhere left to report a failure of stderr. */
export const stderr: NodeJS.WriteStream = process.stderr.on('error', () => {});

/** A reader that stops early, as `head` does, is no error: the command finishes its work and keeps its exit status. */
export const stdout: NodeJS.WriteStream = process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  if (code === 'EPIPE' || code === 'ERR_STREAM_DESTROYED') return;
  stderr.write(
    `error: cannot write the output: ${showHidden(message)}\nhint: Make room for it, or send it elsewhere.\n`,
  );
  process.exit(EXIT.couldNotRun);
});
