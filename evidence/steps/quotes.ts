import { passageOf } from '../../schema/body.ts';
import { LIMITS } from '../../schema/limits.ts';
import { LABEL_IN_PROSE, parseLabel, type StepName } from '../../schema/step-name.ts';
import type { Fence } from '../transcript/blocks.ts';
import type { Transcript } from '../transcript/transcript.ts';
import type { Quote } from './accounts.ts';
import { twinInProse, twinInRemarks } from './identical.ts';
import { findStepLines, type StepLabels, type StepLine } from './line.ts';
import { findPrompt, readShown, type Shown } from './shown.ts';

const NAMED_STEP = new RegExp(String.raw`(?<![\w.-])(?:${LABEL_IN_PROSE})`, 'gi');
const EXCERPT =
  /\b(?:excerpt|extract|trimmed|abridged|abbreviated|truncated|shortened|partial|relevant|selected|first|only)\b/i;
/** `jq .` only pretty-prints. */
const PIPE = /\s\|\s(?!\s*jq(?: -\w{1,3})?(?: ['"]?\.['"]?)?\s*$)/;
const ANSWER = /\b(?:body|response|stdout|output|headers|reply|answer(?:ed)?|return(?:s|ed)|result)\b/i;
/** An introduction that can only mean the step just shown, such as "Response body (keys masked):". */
const CAPTION =
  /^[\s*_]*(?:(?:the|its|it|which|raw|full|json|http|api|server|step) )*(?:(?:body|response|stdout|output|headers|reply|result|returned|answered|and|was|is)\b ?)+[*_]*\s?(?:[:,(—.]|$)/i;
const NO_ANSWER =
  /\b(?:request (?:body|headers?)|sent|payload|stderr|docs?|document\w+|example|expected|would|should|spec|schema|config\w*|earlier|previous|another)\b/i;

/** Every key is there from the start: to add one while copying an object is slow. */
const NOTHING_SHOWN = { headers: [], bodies: [], outputs: [], body: undefined, identicalTo: undefined };

function withShown(quote: Quote, shown: Shown, { intro = '', inferred = false } = {}): Quote {
  const { status, headers, body, introduced, remarks } = shown;
  if (!status && !body && headers.length === 0 && remarks.trim() === '') return quote;
  const twin = twinInRemarks(remarks, quote.previous);
  const said = `${intro} ${remarks.slice(0, 200)}`;
  const rewritten = /\bjq\b/.test(said);
  const processed = introduced || rewritten || PIPE.test(quote.command?.slice(0, 8192) ?? '');
  const excerpt = processed || EXCERPT.test(said);
  const quoted = body && { ...body, excerpt, processed, inferred };
  const output = { start: shown.start, end: shown.start + shown.end, body: quoted, inferred, rewritten };
  // A redirect or a `100 Continue` may be shown on the way to the status that the step line gives.
  const onTheWay = quote.status !== undefined && status && /^[13]/.test(String(status.value));
  return {
    ...quote,
    status: quote.status ?? status?.value,
    statuses: status && !onTheWay ? [...quote.statuses, { ...status, inferred }] : quote.statuses,
    headers: onTheWay ? quote.headers : [...quote.headers, ...headers],
    body: quote.body ?? body?.body,
    bodies: quoted ? [...quote.bodies, quoted] : quote.bodies,
    outputs: [...quote.outputs, output],
    identicalTo: quote.identicalTo ?? (twin && { ...twin, place: quote.place }),
  };
}

/** The last step that some words name. */
function namedStep(words: string): StepName | undefined {
  return parseLabel([...words.slice(-400).matchAll(NAMED_STEP)].at(-1)?.[0] ?? '');
}

/** Splits the text before a step line into the last command and, since curl prints `-w` last, any output. */
function splitLead(lead: string, flattened: boolean, isProgram: boolean): { command?: string; output: number } {
  let prompt = findPrompt(lead, 0, flattened);
  if (prompt === lead.length) return { output: /^\s*(?:[{[]|HTTP\/)/.test(lead) ? 0 : lead.length };
  for (let next = prompt; next < lead.length; next = findPrompt(lead, next + 1, flattened)) prompt = next;
  const rest = lead.slice(prompt);
  // JSON after a mere description of a request is what was sent, unless the step line is glued to it.
  const printed = isProgram || /\bcurl |[}\]]$/.test(rest);
  // Quoted words are the command's own.
  const bare = rest.slice(0, 8192).replace(/'[^']*'/g, (quoted) => '_'.repeat(quoted.length));
  const output = (flattened ? /(?<! -\S{1,20}) (?=\{ ?"|\[ ?\{|HTTP\/\d)/ : /(?<!\\)\n(?![ \t_])/).exec(bare)?.index;
  const end = printed && output !== undefined && !bare.slice(0, output).includes('<<') ? output : rest.length;
  return { command: rest.slice(2, end).replace(/\\\s/g, ' ').trim(), output: prompt + end };
}

function readFence({ file, flattened }: Transcript, fence: Fence, lines: readonly StepLine[], last?: Quote): Quote[] {
  const show = (from: number, to: number) =>
    readShown(passageOf(file, fence.start + from, fence.start + to), flattened);
  let passed = 0;
  let outputFirst = false;
  let previous = last?.step;
  const labelsLast =
    /^\s*[^\s$]/.test(fence.text.slice(0, lines[0]?.start)) && fence.text.slice(lines.at(-1)?.end).trim() === '';
  return lines.map((line, index) => {
    const { step, start, end } = line;
    const measures = line.measures();
    const { command, output } = splitLead(fence.text.slice(passed, start), flattened, measures.status === undefined);
    const place = file.place(fence.start + start);
    const statuses = measures.status === undefined ? [] : [{ value: measures.status, place, inferred: false }];
    const named = step ?? (lines.length === 1 ? namedStep(fence.headings.at(-1)?.slice(0, 80) ?? '') : undefined);
    const quote: Quote = { step: named, previous, command, statuses, place, ...NOTHING_SHOWN, ...measures };
    previous = named;
    const before = show(passed + output, start);
    if (index === 0) outputFirst = command === undefined && Boolean(before.body ?? before.status);
    const next = lines[index + 1]?.start ?? fence.text.length;
    const after = show(end, outputFirst && index + 1 < lines.length ? end : next);
    passed = end + after.end;
    // Words above the first line and none below the last may be output that comes before its line, or requests.
    const inferred = labelsLast && !after.body && !after.status;
    return withShown(
      after.body ? quote : withShown(quote, before, { inferred: !before.body && !before.status }),
      after,
      { inferred },
    );
  });
}

/** The words that lead up to a fence: the last sentence of the prose before it. */
function introOf(prose: string): string {
  const sentences = prose
    .slice(-400)
    .replace(/\s+/g, ' ')
    .trim()
    .split(/(?<=[.!?]) (?=[A-Z*`])|#+ /);
  return sentences.at(-1) ?? '';
}

/** Adds a fence that follows a step's own to that step, if it shows a response and nothing says that it is another. */
function withFollower(quote: Quote, shown: Shown, intro: string, alone: boolean): Quote {
  const named = namedStep(intro);
  if (named && named.number !== quote.step?.number) return quote;
  const called = ANSWER.test(intro);
  const fresh = shown.status ? quote.headers.length === 0 : !quote.body;
  if (!fresh || NO_ANSWER.test(intro.replace(/\(.*/, '')) || (!called && (shown.introduced || !alone))) return quote;
  const headers = shown.status || /headers/i.test(intro) ? shown.headers : [];
  const certain = named ? called : alone && (intro === '' || CAPTION.test(intro));
  return withShown(quote, { ...shown, headers }, { intro, inferred: !certain });
}

/** Every step that the transcript's fences show, in its order. */
export function readQuotes(transcript: Transcript, stored?: StepLabels): Quote[] {
  const quotes: Quote[] = [];
  let open: { fence: Fence; count: number } | undefined;
  let prose = '';
  for (const [index, block] of transcript.blocks.entries()) {
    if (quotes.length >= LIMITS.stepLines) break;
    const last = quotes.at(-1);
    if (block.kind === 'prose') {
      prose = block.text;
      const twin =
        open?.count === 1 && transcript.blocks[index - 1] === open.fence
          ? twinInProse(prose, last?.previous)
          : undefined;
      const place = twin && transcript.file.place(block.start);
      if (last && twin && place) quotes[quotes.length - 1] = { ...last, identicalTo: { ...twin, place } };
    }
    if (block.kind !== 'fence') continue;
    const lead = prose;
    prose = '';
    // Such a fence holds the target's words, which must not be able to pose as a step.
    const lines = /^untrusted/i.test(block.language) ? [] : findStepLines(block.text, stored);
    if (lines.length > 0) {
      for (const quote of readFence(transcript, block, lines, last)) quotes.push(quote);
      open = { fence: block, count: lines.length };
    } else if (open && last) {
      const [intro, heading] = [introOf(lead), block.headings.at(-1) ?? ''];
      const sameSection = heading === open.fence.headings.at(-1) || ANSWER.test(heading.split(' ', 1)[0] ?? '');
      const shown = sameSection ? readShown({ ...block, file: transcript.file }, transcript.flattened) : undefined;
      if (!shown || shown.end < block.text.length) open = undefined;
      else quotes[quotes.length - 1] = withFollower(last, shown, intro, open.count === 1);
    }
  }
  return quotes;
}
