/** Records that say of themselves that they hold a secret, under a name that does not. */
import { cued, cuedRule } from '../cues.ts';
import type { Detector, Hit } from '../hit.ts';
import { before, matchAt, matchesOf } from '../patterns.ts';
import { pairedValueStart } from './assignments.ts';
import { blockHits } from './blocks.ts';
import { unnamedHitAt } from './label.ts';
import { CARRYING } from './words.ts';

/** A value beside a flag, as Terraform and parameter stores write it. */
const flaggedValues = cuedRule(
  ['sensitive', 'secret', 'secure'],
  /(?:sensitive|secret)"?: ?true|SecureString"/iy,
  (text, { 0: flag, index }) => {
    const at = pairedValueStart(text, index, index + flag.length);
    return at === undefined ? undefined : unnamedHitAt(text, at, 'likely');
  },
);

const TO_DATA = /(?:(?!\n---|kind"?:)[\s\S]){0,600}?\b(data"?: ?)(?=[{\r\n])/y;

/** Every member of a Kubernetes Secret's data. */
const manifestData = cuedRule(['kind'], /kind"?: ?"?Secret\b/y, (text, { 0: kind, index }) => {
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
      const carries = CARRYING.has(name.toLowerCase()) || /^(?:result|output)$/i.test(name);
      return (carries && unnamedHitAt(text, index - lead.length + offset + member.length, 'likely')) || [];
    });
  });
}

export const secretRecords: readonly Detector[] = [flaggedValues, manifestData, announcedValues];
