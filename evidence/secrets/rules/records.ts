/** Records that say of themselves that they hold a secret, under a name that does not. */
import { cued } from '../cues.ts';
import type { Hit } from '../hit.ts';
import { matchAt } from '../patterns.ts';
import { pairedValueStart } from './assignments.ts';
import { blockHits } from './blocks.ts';
import { hitAt } from './label.ts';

const flagsIn = cued(['sensitive', 'secret', 'secure'], /(?:sensitive|secret)"?: ?true|SecureString"/iy);

/** A value beside a flag, as Terraform and parameter stores write it. */
const flaggedValues = (text: string): Hit[] =>
  flagsIn(text).flatMap(({ 0: flag, index: start }) => {
    const end = start + flag.length;
    const at = pairedValueStart(text, start, end);
    return (at !== undefined && hitAt({ text, start, end, name: '', kind: 'likely' }, at)) || [];
  });

const manifestsIn = cued(['kind'], /kind"?: ?"?Secret\b/y);
const TO_DATA = /(?:(?!\n---|kind"?:)[\s\S]){0,600}?\b(data"?: ?)(?=[{\r\n])/y;

/** Every member of a Kubernetes Secret's data. */
const manifestData = (text: string): Hit[] =>
  manifestsIn(text).flatMap(({ 0: kind, index }) => {
    const [lead, name = ''] = matchAt(TO_DATA, text, index + kind.length) ?? [];
    const end = index + kind.length + (lead?.length ?? 0);
    return lead ? blockHits({ text, start: end - name.length, end, name: 'secrets', kind: 'credential' }, end) : [];
  });

export const secretRecords = (text: string): Hit[] => [...flaggedValues(text), ...manifestData(text)];
