/** Records that say of themselves that they hold a secret, under a name that does not. */
import { cued } from '../cues.ts';
import type { Hit } from '../hit.ts';
import { before, matchAt, matchesOf } from '../patterns.ts';
import { pairedValueStart } from './assignments.ts';
import { blockHits } from './blocks.ts';
import { hitAt } from './label.ts';
import { CARRYING } from './words.ts';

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

const warningsIn = cued(
  [
    'store ',
    'save ',
    'copy ',
    'keep ',
    'treat ',
    'use this',
    'shown ',
    'displayed ',
    'not be ',
    "n't be ",
    'never share',
    'not share',
  ],
  /(?:store|save|copy|keep|treat) (?:this|it)\b|use this\b|(?:shown|displayed) (?:only )?(?:once|again)|(?:not|n't) be (?:shown|displayed|retrieved|recovered|viewed)|(?:never|not) share/iy,
);
const OF_A_SECRET = /token|secret|password|credential|\bkey\b|bearer|authenticat|authoriz/i;
const OF_SOMETHING_ELSE =
  /\bid\b|identifier|idempoten|cursor|pag(?:e|ing|ination)|public|fingerprint|checksum|reference/i;
const MEMBER = /["']?(\w{1,12})["']?[ \t]?[:=][ \t]{0,4}(?=\S{16})/g;
/** Where a record starts or ends. */
const EDGE = /[{}]|\n[ \t\r]*\n/;
const REACH = 400;

/** A value under a vague name such as "value", in a record whose message says that it is a credential. */
function announcedValues(text: string): Hit[] {
  let done = 0;
  return warningsIn(text).flatMap(({ index }) => {
    if (index < done) return [];
    const lead = before(text, index, REACH).split(EDGE).at(-1) ?? '';
    const rest = text.slice(index, index + REACH).split(EDGE, 1)[0] ?? '';
    const message = `${lead.split(/["\n]/).at(-1)}${rest.split(/["\n]/, 1)[0]}`;
    if (!OF_A_SECRET.test(message) || OF_SOMETHING_ELSE.test(message)) return [];
    done = index + rest.length;
    return matchesOf(MEMBER, lead + rest).flatMap(({ 0: member, 1: name = '', index: offset }) => {
      const start = index - lead.length + offset;
      const end = start + member.length;
      const carries = CARRYING.has(name.toLowerCase()) || /^(?:result|output)$/i.test(name);
      return (carries && hitAt({ text, start, end, name: '', kind: 'likely' }, end)) || [];
    });
  });
}

export const secretRecords = (text: string): Hit[] => [
  ...flaggedValues(text),
  ...manifestData(text),
  ...announcedValues(text),
];
