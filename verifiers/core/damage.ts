import { runIdOf } from '../../schema/cid.ts';
import type { CoreRun } from './run.ts';

/** Whatever shows that the bytes at hand are not the ones that were sealed. */
export function damageOf({ id, source, manifestFaults, files }: CoreRun): string[] {
  return [
    ...source.faults,
    ...manifestFaults,
    ...(runIdOf(source.manifestBytes) === id ? [] : ['the manifest does not hash to the run id']),
    ...files.flatMap(({ path, state }) => (state === 'damaged' || state === 'missing' ? `${path} is ${state}` : [])),
  ];
}
