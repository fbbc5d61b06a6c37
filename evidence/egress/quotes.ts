// Proxy logs as a transcript quotes them.
import type { Place } from '../../schema/text.ts';
import { LogBuilder, type ProxyLog } from '../proxy/builder.ts';
import { lineStarts, OWN_LINE_SIGN, readLogLine } from '../proxy/line.ts';
import type { Block, Fence } from '../transcript/blocks.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { ABOUT_EGRESS, inEgressSection, lastSentence, leadIn, lifetimeOf } from './prose.ts';

export interface LogQuote {
  readonly log: ProxyLog;
  /** Its index among the transcript's blocks. */
  readonly block: number;
  readonly place: Place;
  /** The transcript calls it so. */
  readonly verbatim: boolean;
  /** How much of the log it says it holds: all, every refusal, or some part. */
  readonly extent: 'whole' | 'refusals' | 'part';
  /** It claims to show every refusal, and mentions no other omission. */
  readonly everyRefusal: boolean;
  /** The lifetime that its caption or heading names. */
  readonly lifetime: string | undefined;
}

const LOG_LINE_MARK = new RegExp(`${OWN_LINE_SIGN}|->|=>|[→⇒]`, 'i');
const VERBATIM =
  /(?<!\b(?:not|near|nearly|almost)[ -]\**)\b(?:verbatim|unedited|unabridged|in full|(?:full|complete|whole) (?:\w+ )?log)\b/i;
const REFUSALS =
  /\b(?:blocked|refused|refusals|denied|denials|filtered)(?: \w{1,12})? only\b|\bonly (?:the )?(?:blocked|refus|denied|filtered)/i;
const PART =
  /\b(?:excerpts?|extract|trimmed|abridged|partial|truncated|omitted|elided|shortened|selected|tail|grep)\b|\b(?:first|last) \w{1,9} (?:lines|entries)|\b(?:lines|entries|connects|connections) only\b/i;
/**
 * A denial reverses the meaning: "no line was omitted" says that a quote is whole, and "not the whole log" says that it
 * is not.
 */
const DENIAL = /\b(?:not|no|nothing|none|never|without)(?: (?!but\b)\w{1,12}){1,6}/gi;
const NOT_WHOLE = /\bnot (?:complete|all|every|in full|the (?:whole|full|complete))\b/i;
const SOME_LINES = /\b(?:relevant|(?:th(?:e|is|at)|one|['’]s) (?:\w{1,9} )?line|th[eo]se (?:\w{1,9} )?lines)\b/i;
/** tinyproxy itself ends two of its messages with three dots. */
const ELISION =
  /(?<!\S)(?<!tinyproxy\s|of\s\d{1,5}\s)[[(]?(?:…|\.{3})|\b(?:lines?|entries) (?:omitted|elided|cut|skipped)|\[snip/i;
/** The command that printed the log, or the author's remark. */
const ASIDE = /^(?:[$#]\s|---|==)/;
/** What a fence holds in place of a log with no lines. */
const NO_LINES = /^\s*(?:[[(]?(?:empty|none|nothing|no \w{1,12})\.?[\])]?\s*)?$/i;
/** One or two log lines in prose are more likely an example than a record. */
const FEWEST_IN_PROSE = 3;

interface Line {
  readonly text: string;
  readonly at: number;
}

function* linesOf({ text, start }: Block, flattened: boolean): Generator<Line> {
  if (!flattened && text.includes('\n')) {
    for (const { 0: line, index } of text.matchAll(/[^\s>].*/g)) yield { text: line.trimEnd(), at: start + index };
    return;
  }
  let from = 0;
  const upTo = (end: number): Line => ({ text: text.slice(from, end).replace(/\s+/g, ' ').trim(), at: start + from });
  for (const { index } of lineStarts(text)) {
    if (index > 0) yield upTo(index);
    from = index;
  }
  yield upTo(text.length);
}

/** With no line to show that it is a log, a fence is one only if the words just above it say so. */
function isEmptyLog(block: Block, caption: string): boolean {
  if (block.kind !== 'fence' || !NO_LINES.test(block.text)) return false;
  return /\blogs?\b|verbatim/i.test(caption) && (inEgressSection(block) || ABOUT_EGRESS.test(caption));
}

function readLogQuote(transcript: Transcript, block: Block, index: number): LogQuote | undefined {
  const { file, flattened, blocks } = transcript;
  const builder = new LogBuilder(file.path);
  const foreign: Line[] = [];
  let understood = 0;
  for (const line of linesOf(block, flattened)) {
    const record = readLogLine(line.text);
    if (record) builder.record(record, file.place(line.at));
    else if (![NO_LINES, ASIDE, ELISION].some((form) => form.test(line.text))) foreign.push(line);
    understood += Number(record !== undefined);
  }
  const lead = leadIn(blocks, index);
  const caption = lastSentence(lead)?.text ?? '';
  if (understood < (block.kind === 'fence' ? 1 : FEWEST_IN_PROSE) && !isEmptyLog(block, caption)) return undefined;
  // A few log lines among other output are an excerpt. The other lines are not reported as unreadable log lines.
  const mixed = foreign.length > understood;
  if (block.kind === 'fence' && !mixed) for (const { text, at } of foreign) builder.unread(text, file.place(at));

  const command = /^\$ .{0,200}/.exec(block.text)?.[0] ?? '';
  const said = [...block.headings.slice(1), lead?.text, command].join('\n');
  // Outside a section on the log, only its own heading and caption are sure to be speaking of it.
  const verbatim = VERBATIM.test(inEgressSection(block) ? said : `${block.headings.at(-1)?.slice(0, 60)}\n${caption}`);
  const avowed = NOT_WHOLE.test(said) || PART.test(said.replace(DENIAL, ''));
  const part = mixed || avowed || SOME_LINES.test(caption) || ELISION.test(block.text);
  return {
    log: builder.finish(),
    block: index,
    place: file.place(block.start),
    verbatim,
    extent: REFUSALS.test(said) ? 'refusals' : part ? 'part' : 'whole',
    everyRefusal: REFUSALS.test(said) && !part,
    lifetime: lifetimeOf(block, caption),
  };
}

/**
 * Text that a target sent is never taken for our proxy's log. But under a heading about the log, a fence that is marked
 * untrusted may still be ours.
 */
const isOurs = ({ language, headings }: Fence): boolean =>
  language !== 'untrusted-content' ||
  /\b(?:egress|proxy|tinyproxy|squid) logs?\b/i.test(headings.at(-1)?.slice(0, 50) ?? '');

const mayQuote = (block: Block): boolean =>
  (block.kind === 'prose' || (block.kind === 'fence' && isOurs(block))) &&
  (LOG_LINE_MARK.test(block.text) || NO_LINES.test(block.text));

export const readLogQuotes = (transcript: Transcript): LogQuote[] =>
  transcript.blocks.flatMap((block, index) => (mayQuote(block) && readLogQuote(transcript, block, index)) || []);
