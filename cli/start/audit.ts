/** The program of `audit` alone. Loading costs time for every function in a program, even one that is never called. */
import * as audit from '../commands/audit.ts';
import { main } from '../main.ts';
import { stderr, stdout } from '../outlet.ts';

main(process.argv.slice(2), { audit: async () => audit }).then(() => {
  // Left to end by itself, Node would first free its heap, piece by piece.
  if (stdout.isSettled && stderr.isSettled) process.exit();
});
