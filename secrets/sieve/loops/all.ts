/**
 * The loops that read every byte of a text, to list the few places that deserve a rule's attention.
 * They keep to integers, `function` declarations and machine.ts, so that AssemblyScript can compile this folder too.
 */
export { cues, learnCue } from './cues.ts';
export { listEnd, listInto } from './found.ts';
export { grams } from './grams.ts';
export { lines } from './lines.ts';
export { payloads } from './payloads.ts';
export { learnWords, phrases } from './phrases.ts';
export { runs } from './runs.ts';
export { tokens } from './tokens.ts';
