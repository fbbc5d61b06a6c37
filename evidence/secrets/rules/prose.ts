import { before, type Span } from '../decode/layer.ts';
import type { Hit } from '../hit.ts';
import { hitAt, hitFor, type Label, lineAround } from './label.ts';
import { describes } from './names.ts';
import { publicPrefix } from './prefixes.ts';
import { isUuid, shownBy } from './values.ts';
import { OWNING } from './words.ts';

const REACH = 260;
const MOST_WORDS = 28;
const WORD = /[^\s"'`()<>|,;]+/g;
/** A mask or a variable stands where the value would, so whatever follows is something else. */
const STANDS_IN = /redacted|\*{3}|^\*$|\w\*(?!\*)|\.{3}\w|^\$[\w{(]|x{6}/i;
/** The end of a string in data, and so of the sentence in it. */
const END_OF_STRING = /"\s*[,}\]]\s*(?:["{}\]]|$)|" \w+=/;
const LINKING = /^(?:is|was|as|to|now|be|are|reads|value|=|-|->|=>|:)$|:$/i;
const WITHDRAWN = /(?:revok|delet|remov|disabl|expir|rotat)\w+ (?:\w+ ){0,3}$/i;

/** A sentence names things by their ids as often as it gives their values. */
function looksLikeId(value: string): boolean {
  const prefix = publicPrefix(value);
  return isUuid(value) || (prefix !== '' && !/sec|sk|live|test|pat|0x/.test(prefix) && shownBy(value) <= 26);
}

function standsAlone(text: string, { start, end }: Span): boolean {
  const line = lineAround(text, start, 200);
  const rest = text.slice(end, end + 200).split('\n', 1)[0] ?? '';
  return /^(?:[\s|>*`"'-]|<[^<>]*>)*$/.test(text.slice(line.start, start)) && /^(?:[\s|*`"'.]|<[^<>]*>)*$/.test(rest);
}

/** The value that a sentence gives after naming it, on the same line or alone on one below. */
function following(label: Label): Hit | undefined {
  const { text, end } = label;
  const ahead = (text.slice(end, end + REACH).split(END_OF_STRING, 1)[0] ?? '').replace(
    /<\/?[a-z][^<>]{0,80}>/g,
    (tag) => ' '.repeat(tag.length),
  );
  if (!/[^\s]{6}/.test(ahead)) return undefined;
  let [count, previous, described, ended] = [0, '', false, false];
  for (const { 0: written, index } of ahead.matchAll(WORD)) {
    if (!/\w|^[=:-]$|\*{3}|^\*$/.test(written)) continue;
    const word = written.replace(/^\*\*(?=\w)|(?<=\w)(?:\*\*)?[.:!?]?$/g, '');
    const start = end + index + written.indexOf(word);
    const below = ahead.lastIndexOf('\n', index) >= 0;
    const linked = LINKING.test(previous) && !below && !ended;
    const quoted = /["'`]/.test(text.charAt(start - 1));
    const introduced = count === 0 ? !below : linked || (quoted && count < 4 && !below && !OWNING.has(previous));
    const chosen = label.kind === 'password' && introduced && (quoted || count < 3);
    if (word.length >= (chosen ? 6 : 12) && !/^[A-Za-z][\w.-]*=[^=]/.test(word)) {
      const sure = chosen || (introduced && count < 2 && label.kind === 'credential' && (quoted || linked));
      const hit = hitAt(
        sure || label.kind === 'possible' ? label : { ...label, kind: 'likely' },
        quoted ? start - 1 : start,
      );
      const alone = hit && below && standsAlone(text, hit);
      if (hit && !described && (alone || (introduced && (linked || !looksLikeId(word))))) return hit;
      if (hit && below) return undefined;
      if (hit) described = false;
    }
    if (STANDS_IN.test(written) || ++count > MOST_WORDS) return undefined;
    if (/^[a-z][\w-]*$/i.test(word) && describes(word)) {
      if (count === 1 && !below && !/^(?:created|issued|set|rotated|updated|in|at|valid|expires|used)$/i.test(word))
        return undefined;
      described ||=
        /id$|hash|sha\d|digest|fingerprint|checksum|commit|address|public|request|trace|signature|transaction|^tx|^ref/i.test(
          word,
        );
    }
    ended ||=
      /\w[.!?]$/.test(written) &&
      !/^(?:copy|save|store|keep|it|this|you|here)\b/i.test(ahead.slice(index + written.length).trimStart());
    previous = written.toLowerCase();
  }
  return undefined;
}

const GIVEN_BEFORE =
  /([^\s"'`()]{12,300})["'`]? (?:(?:is|as) (?:your|the|an?|its|our|my) |\(|<?-+ |# ?)(?:[\w-]+ ){0,3}$/d;
const PIPED_IN = /(?:echo|printf)(?: -n| ["']?%s["']?)? ["']?([^\s"']{6,300})["']? ?\|[^|\n]*$/d;

/** The value that a sentence gives before naming it, or that a command pipes in. */
function preceding(label: Label): Hit | undefined {
  const lead = before(label.text, label.start, REACH);
  if (!/ (?:is|as) |\||[(#] ?[\w ]*$/.test(lead.slice(-80))) return undefined;
  const [start, end] = (GIVEN_BEFORE.exec(lead) ?? PIPED_IN.exec(lead))?.indices?.[1] ?? [];
  if (start === undefined || end === undefined) return undefined;
  const after = /^ (\w+)/.exec(label.text.slice(label.end, label.end + 20))?.[1] ?? '';
  if ((describes(after) && !/^(?:in|at)$/.test(after)) || looksLikeId(lead.slice(start, end))) return undefined;
  if (describes(/(\w+)\W*$/.exec(lead.slice(Math.max(0, start - 24), start))?.[1] ?? '')) return undefined;
  const base = label.start - lead.length;
  return hitFor(label.kind === 'possible' ? label : { ...label, kind: 'likely' }, {
    start: base + start,
    end: base + end,
  });
}

export function proseHits(label: Label): Hit[] {
  const { text, start, end, name, kind } = label;
  const inPath = /[/$]$|\$\{$/.test(before(text, start, 2)) || /[/}@]/.test(text.charAt(end));
  const vague =
    kind === 'possible'
      ? !/keys?$/i.test(name)
      : kind === 'likely' && /^(?:auth\w*|priv\w*|sk|pat)$/.test(name.toLowerCase()) && name !== 'PAT';
  if (inPath || vague || /^authorization$/i.test(name) || WITHDRAWN.test(before(text, start, 40))) return [];
  const hit = following(label) ?? preceding(label);
  return hit ? [hit] : [];
}

const ASKS_FOR_A_SECRET = /token|secret|passw|api.?key|priv(?:ate)?.?key|genkey|credential|\.key\b/i;
const ASKS_FOR_A_DESCRIPTION = /sha\d|md5|hash|digest|fingerprint|pub|\b(?:wc|rev-parse|address)\b|[\W_]id\b|uuid/i;
const COMMAND_THEN_WORD =
  /^(?:[$+%>#]|PS [^>\n]{0,80}>|\S{1,60}[$#]) ([^\n]{1,300})\n\s{0,8}"?([^\s"]{16,8192})"?\r?$/dgm;

/** The one word that a command prints, when the command asks for a secret. */
export function printedSecrets(text: string): Hit[] {
  if (!['$ ', '+ ', '> ', '% ', '# '].some((prompt) => text.includes(prompt))) return [];
  return Array.from(text.matchAll(COMMAND_THEN_WORD)).flatMap(({ 1: line = '', indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    // A credential that the command sends says nothing of what comes back.
    const command = line.replace(/(?:-H|--header|-u) (?:"[^"]*"|'[^']*'|\S+)|--[\w-]+[ =]["']?\$\S+/g, '');
    if (!ASKS_FOR_A_SECRET.test(command) || ASKS_FOR_A_DESCRIPTION.test(command.replace(/--\S+ \S+/g, ''))) return [];
    if (/^[[{<]|=[^=]/.test(text.slice(start, end))) return [];
    return hitFor({ text, start, end: start, name: '', kind: 'likely' }, { start, end }) ?? [];
  });
}
