import type { Hit } from '../hit.ts';
import { before, holdsAt, matchAt, matchesOf } from '../patterns.ts';
import type { Span } from '../spans.ts';
import { asLikely, hitAt, hitFor, type Label, lineAround } from './label.ts';
import { namesMetadata } from './names.ts';
import { publicPrefix } from './prefixes.ts';
import { looksLikeId, randomCharactersShown } from './values.ts';
import { OWNING } from './words.ts';

const REACH = 260;
const MOST_WORDS = 28;
const WORD = /[^\s"'`()<>|,;]+/g;
/** A mask or a variable stands where the value would, so whatever follows is something else. */
const PLACEHOLDER = /redacted|\*{3}|^\*$|\w\*(?!\*)|\.{3}\w|^\$[\w{(]|x{6}/i;
/** The end of a string in data, and so of the sentence in it. */
const END_OF_STRING = /"\s{0,40}(?:[}\]],|[,}\]]\s{0,40}(?:\\{0,7}["{}\]]|$))|" \w+=/;
const MAY_HOLD_A_VALUE = /\d|[a-z][A-Z]|[A-Za-z]{15}|\w[!@#$%^&~]\w|\w-\w+-\w+-\w/;
const LINKING = /^(?:is|was|as|to|now|be|are|reads|value|=|-|->|=>|:)$|:$/i;
/** Words that announce some other value, which then is not the credential. */
const ANNOUNCING =
  /id$|hash|sha-?\d|md5|digest|fingerprint|checksum|commit|address|public|request|trace|signature|transaction|^tx|^ref|^etag|serial|version|number/i;
/** These describe a credential when they end its name, and are only grammar when they follow it in a sentence. */
const GRAMMAR = /^(?:created|issued|set|rotated|updated|in|at|valid|expires|used|pair|code)$/i;
const CARRIES_ON = /^\s*(?:copy|save|store|keep|it|this|you|here|please|do)\b/i;

/** Long, and in an alphabet that ids and digests seldom use. */
const looksLikeKey = (value: string): boolean =>
  /[a-z]/.test(value.slice(publicPrefix(value).length)) && /[A-Z]/.test(value) && randomCharactersShown(value) >= 28;

/** Bullets, borders, tags, numbers, and the roles in a browser's outline of a page. */
const MARGIN = /^(?:[\s|>*`"'-]|(?:code|generic|paragraph|text)(?: \[ref=\w+\])?: |<[^<>]*>|\(?\d{1,2}[.):] )*$/;

function standsAlone(text: string, { start, end }: Span): boolean {
  const rest = text.slice(end, end + 200).split('\n', 1)[0] ?? '';
  return MARGIN.test(text.slice(lineAround(text, start, 200).start, start)) && /^(?:[\s|*`"'.]|<[^<>]*>)*$/.test(rest);
}

/** A value that stands alone on its line, and those like it on the lines below. */
function listFrom(label: Label, first: Hit): Hit[] {
  const hits = [first];
  for (let last = first; ; ) {
    const gap = matchAt(/[ |`"']{0,80}\r?\n[ |>*-]{0,40}(?:\(?\d{1,2}[.):] )?/y, label.text, last.end)?.[0];
    const next = gap && hitAt(label, last.end + gap.length);
    if (!next || next.end - next.start > first.end - first.start || !standsAlone(label.text, next)) return hits;
    hits.push(next);
    last = next;
  }
}

/** Where a word stands in relation to the name before it. */
interface Position {
  readonly count: number;
  readonly previous: string;
  /** On a later line, or in a later sentence. */
  readonly below: boolean;
  readonly apart: boolean;
}

/** The hit for a word of a sentence, if it is a secret and the sentence gives it as the name's value. */
function givenAt(label: Label, start: number, word: string, { count, previous, below, apart }: Position): Hit[] {
  const { text, kind } = label;
  const quoted = /["'`]/.test(text.charAt(start - 1));
  const near = !below && !apart && !OWNING.has(previous);
  const linked = near && LINKING.test(previous);
  const introduced = near && (count === 0 || linked || ((quoted || text[start - 1] === '(') && count < 6));
  // Any word with a digit in it may be a password, so it must follow the name closely.
  const close = below ? previous.endsWith(':') && count < 3 : introduced && count < 3;
  const chosen = kind === 'password' && (close || ((linked || below) && randomCharactersShown(word) >= 12));
  if (word.length < (chosen || (kind === 'code' && close) ? 6 : 12) || /^[A-Za-z][\w.-]*=[^=]/.test(word)) return [];
  // A line such as `UID:4f2a…` is a field with a name of its own.
  if (below && /^[A-Z][A-Z-]{1,30}[:;]\w/.test(word)) return [];
  const sure = chosen || (kind === 'code' && (below || close)) || (close && (quoted || linked));
  const reader = sure ? label : asLikely(label);
  const hit = hitAt(reader, quoted ? start - 1 : start);
  if (!hit) return [];
  if (below && (previous === 'value:' || (previous === 'is' && !apart))) return [hit];
  if (below) return standsAlone(text, hit) ? listFrom(reader, hit) : [];
  // Next to the word "key", an id may be that key's id and not the key. A password has no id, so there it counts.
  const given =
    linked ||
    (introduced && (!looksLikeId(word) || (kind === 'password' && count === 0))) ||
    (near && kind !== 'possible' && looksLikeKey(word));
  return given ? [hit] : [];
}

/** The value that a sentence gives after naming it, on the same line or alone on one below. */
function following(label: Label): Hit[] {
  const { text, end } = label;
  // If the name comes again, what follows is read from there.
  const reach = text.slice(end, end + REACH).split(` ${label.name} `, 1)[0] ?? '';
  if (!MAY_HOLD_A_VALUE.test(reach)) return [];
  const sentence = reach.split(END_OF_STRING, 1)[0] ?? '';
  const ahead = sentence.replace(/<\/?[a-z][^<>]{0,80}>/g, (tag) => ' '.repeat(tag.length));
  const newline = ahead.includes('\n') ? ahead.indexOf('\n') : ahead.length;
  let count = 0;
  let previous = '';
  let announced = false;
  let apart = false;
  for (const { 0: written, index } of matchesOf(WORD, ahead)) {
    if (!/\w|^[=:-]$|\*{3}|^\*$/.test(written)) continue;
    const word = written.replace(/^\*\*(?=\w)|(?<=\w)(?:\*\*)?[.:!?]?$/g, '');
    const below = index > newline;
    // A word that has a digit, a mark or an inner capital may be the value; any other is only a word.
    const plain = /^[A-Za-z][a-z]{0,13}$/.test(word);
    const hits =
      plain || announced
        ? []
        : givenAt(label, end + index + written.indexOf(word), word, { count, previous, below, apart });
    if (hits.length > 0) return hits;
    if (PLACEHOLDER.test(written) || ++count > MOST_WORDS) break;
    if (count === 1 && !below && /^[a-z]\w*$/i.test(word) && namesMetadata(word) && !GRAMMAR.test(word)) break;
    if (!plain && word.length >= 12 && randomCharactersShown(word) >= 12) {
      if (below) break;
      announced = false;
    } else announced ||= ANNOUNCING.test(word) && namesMetadata(word);
    apart ||= /\w[.!?]$/.test(written) && !CARRIES_ON.test(ahead.slice(index + written.length));
    previous = written.toLowerCase();
  }
  return [];
}

const GIVEN_BEFORE =
  /(?<=(?<![^\s"'`(])([^\s"'`()]{12,300})["'`]? (?:(?:is|as) (?:your|the|an?|its|our|my) |\(|<?-{1,2} |# ?)(?:[\w-]{1,20} ){0,3})/dy;
const PIPED_IN = /(?<=(?:echo|printf)(?: -n| ["']?%s["']?)? ["']?([^\s"']{6,300})["']? ?\|[^|\n]{0,120})/dy;

/** The value that a sentence gives before naming it, or that a command pipes in. */
function preceding(label: Label): Hit[] {
  const { text } = label;
  const lead = before(text, label.start, 200);
  if (!/ (?:is|as) |[(#|]|- /.test(lead)) return [];
  const piped = /echo|printf/.test(lead) ? matchAt(PIPED_IN, text, label.start) : null;
  const [start, end] = (piped ?? matchAt(GIVEN_BEFORE, text, label.start))?.indices?.[1] ?? [];
  if (start === undefined || end === undefined) return [];
  const after = matchAt(/ (\w{1,20})/y, text, label.end)?.[1] ?? '';
  // As in "(500 tokens)".
  if (/\d $/.test(lead)) return [];
  const announcer = /(\w+)\W*$/.exec(before(text, start, 24))?.[1] ?? '';
  if (
    !piped &&
    ((namesMetadata(after) && !GRAMMAR.test(after)) || namesMetadata(announcer) || looksLikeId(text.slice(start, end)))
  )
    return [];
  const hit = hitFor(piped ? label : asLikely(label), { start, end });
  return hit ? [hit] : [];
}

/** A name that is part of a path or a variable, or that a sentence says is no longer in force. */
const NOT_IN_USE = /(?<=[/$]|\$\{|(?:revok|delet|remov|disabl)\w{1,4} (?:\w{1,20} ){0,3})/iy;

export function proseHits(label: Label): Hit[] {
  const { text, start, end, name, kind } = label;
  const vague =
    kind === 'possible'
      ? !/keys?$/i.test(name)
      : /^(?:[Aa]uth(?:[eo]\w+)?|[Pp]riv(?:ate)?|[Pp]at|[Pp]in)$|(?:^|[_-])(?:[Pp]ass|PASS)$/.test(name);
  if (vague || !/^[\s"'`):,.*\]<(!?;]?$/.test(text.charAt(end)) || holdsAt(NOT_IN_USE, text, start)) return [];
  // In code, names are separated without spaces, or are followed by a call's bracket.
  if (holdsAt(/[,;)]+[\w$]|\((?!s\))/y, text, end)) return [];
  const hits = following(label);
  return hits.length > 0 ? hits : preceding(label);
}
