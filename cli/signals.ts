import { STOP_SIGNALS } from '../recorder/shell.ts';

/** Settles on Ctrl-C, SIGTERM or SIGHUP. From this call on, those signals no longer end the process by themselves. */
export const stopSignal = (): Promise<NodeJS.Signals> =>
  new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });
