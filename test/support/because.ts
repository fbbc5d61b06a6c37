// Runs whose judgements cite evidence.
import { stringify } from 'yaml';
import { ENTRY, honest } from './runs.ts';

const PRICED = [{ step: '03-check', path: '/price', exists: true }];

/** Conditions that hold on the blocked run, for every judgement that needs one. */
export const BECAUSE = {
  blocker: [{ step: '06-balance', quote: 'Claim the sandbox first.' }],
  access: PRICED,
  payment: [{ step: '03-check', path: '/price', equals: '11.08' }],
  interface: PRICED,
  completion: PRICED,
  docs: PRICED,
  'permissive-tos': PRICED,
};

/** A copy of `files` whose entry has this `because`, and no other. */
export function citing(because = BECAUSE, files = honest()) {
  const bare = files[ENTRY].replace(/^because:.*\n(?: .*\n?)*/m, '').trimEnd();
  return { ...files, [ENTRY]: `${bare}\n${stringify({ because }, { aliasDuplicateObjects: false })}` };
}
