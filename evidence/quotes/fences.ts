// The quotes in a fence, each with what ties it to a source.

import { append } from '../groups.ts';
import type { Output, Quote } from '../steps/accounts.ts';
import type { Step } from '../steps/steps.ts';
import type { Block, Fence, Range } from '../transcript/blocks.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { sourcesNamedIn } from './lead-in.ts';
import { type Names, unstored } from './names.ts';
import type { Attribution, Quotation } from './quotation.ts';
import { type Segment, segmentsOf } from './segments.ts';

export interface StepOutput extends Output {
  readonly step: Step;
  readonly quote: Quote;
}

/** What the step lines' reader found in each fence, by the fence's start. */
export function outputsByFence({ blocks }: Transcript, steps: readonly Step[]): Map<number, StepOutput[]> {
  const outputs = steps
    .flatMap((step) => step.quotes.flatMap((quote) => quote.outputs.map((output) => ({ step, quote, ...output }))))
    .sort((a, b) => a.start - b.start);
  const byStart = new Map<number, StepOutput[]>();
  let at = 0;
  for (const output of outputs) {
    while ((blocks[at]?.end ?? Infinity) < output.start) at++;
    append(byStart, blocks[at]?.start ?? 0, output);
  }
  return byStart;
}

/** A fence in one of these languages is the probe's own program, unless it has a prompt or starts like JSON. */
const PROGRAM =
  /^(?:(?:ba|z)?sh|shell|powershell|py(?:thon)?|[jt]s|(?:java|type)script|go|ruby|rust|sql|graphql|mermaid|dockerfile)$/;
const CITATION = /(?:^|[\s{,])from=(?:"([^"]*)"|'([^']*)'|([^\s,}]*))/i;
/** `jq .` only pretty-prints, and `head` and its like only leave out. */
const REWRITES =
  /(?:^\S{0,60} (?=jq)|\| ?)(?!jq(?: -\w{1,3})?(?: ['"]?\.['"]?)?(?:\s+[\w./-]+)?\s*$)(?!head|tail|grep|cat|tee|less)\w/;

const showsOutput = (text: string): boolean =>
  /^\W{0,8}(?:\$|>>>) /m.test(text) || /^\s*(?:\{\s*['"]?\w+['"]?:|\[\s*\{)/.test(text);
const isRewritten = (command = ''): boolean => REWRITES.test(command.slice(0, 2000));

/** What a fence's `from=` names, as it is written. */
export function citationOf({ info }: Fence): string | undefined {
  const match = CITATION.exec(info);
  return match ? (match[1] ?? match[2] ?? match[3]) : undefined;
}

/** A fence that may hold the author's own words: it neither cites a source nor is marked as the target's. */
export const isOwnFence = (block: Block): block is Fence =>
  block.kind === 'fence' && !block.language.startsWith('untrusted') && citationOf(block) === undefined;

export function citedBy(citation: string, names: Names): Attribution {
  if (citation.toLowerCase() === 'none') return { tie: 'own', named: [] };
  const step = /[./]/.test(citation) ? undefined : names.step(citation);
  return { tie: 'cited', named: [step ?? names.file(citation) ?? unstored(citation, true)] };
}

/**
 * A label in the fence, or a file that the command reads or writes, takes precedence over the words above the fence.
 */
function attributionOf({ command = '', label }: Segment, above: Attribution, names: Names): Attribution {
  const rewritten = above.rewritten || isRewritten(command);
  if (label?.sources().length) return { tie: 'said', named: [label], leads: true, rewritten };
  if (label) return { tie: 'none', named: [], rewritten };
  const files = sourcesNamedIn(command.slice(0, 2000).replace(/@\S+/g, ''), names);
  const reads = /^\S{0,60}\s{1,8}(?:cat|head|tail|less|jq|grep)\b|\| ?tee /.test(command.slice(0, 2000));
  if (files.length > 0) return { tie: reads ? 'said' : 'beside', named: files, leads: reads, rewritten };
  // If the words above call the fence a request, that describes the command, and its output is still a quote.
  const tie = command && above.tie === 'disclaimed' ? (above.named.length > 0 ? 'beside' : 'none') : above.tie;
  return { ...above, tie, rewritten };
}

interface FenceContext {
  readonly flattened: boolean;
  /** What the step lines' reader found in this fence, in order. */
  readonly outputs: readonly StepOutput[];
  /** What the words above the fence say of it. */
  above(): Attribution;
}

export function* quotationsInFence(fence: Fence, context: FenceContext, names: Names): Generator<Quotation> {
  const { flattened, outputs } = context;
  const { start: offset, end: last, text } = fence;
  const citation = citationOf(fence);
  const cited = citation === undefined ? undefined : citedBy(citation, names);
  if (cited?.tie === 'own') yield { form: 'fence', start: offset, end: last, text, ...cited };
  const isProgram = !cited && outputs.length === 0 && PROGRAM.test(fence.language) && !showsOutput(text);
  if (isProgram || (cited?.tie === 'own' && outputs.length === 0)) return;

  const local = ({ start, end }: Range) => ({ start: start - offset, end: end - offset });
  // What is word for word a step's body holds no command or label, whatever its lines look like.
  const bodies = outputs.flatMap((output) => {
    const shown = local(output);
    const isCopy = output.step.bodies.at(-1)?.text?.trim() === text.slice(shown.start, shown.end).trim();
    return isCopy ? [shown] : output.body ? [local(output.body)] : [];
  });
  const options = { flattened, cited: cited?.tie === 'cited', outputs: outputs.map(local), bodies };
  // The target's own words are all one quote, whatever in them looks like a command.
  const whole = [{ start: 0, end: text.length, command: undefined, label: undefined }];
  const segments = fence.language.startsWith('untrusted') ? whole : segmentsOf(text, names, options);
  let above: Attribution | undefined;
  let next: number = 0;
  let previous: StepOutput | undefined;
  for (const segment of segments) {
    const start = offset + segment.start;
    const end = offset + segment.end;
    while ((outputs[next]?.end ?? Infinity) <= start) next++;
    const output = outputs[next];
    const body = output?.body && start <= output.body.start && output.body.start < end ? output.body : undefined;
    const isOutput = output && output.start <= start && (output !== previous || body);
    const line = isOutput ? { label: output.step.label, quote: output.quote, body } : undefined;
    if (isOutput) previous = output;

    let attribution = cited;
    if (isOutput && cited?.tie !== 'cited' && !output.inferred) {
      const tie = output.step.inferred ? 'said' : 'step';
      const rewritten = output.rewritten || isRewritten(output.quote.command);
      attribution = { tie, named: [names.ofStep(output.step)], leads: true, rewritten };
    } else if (cited?.tie === 'own') continue;
    if (!attribution) {
      above ??= context.above();
      attribution = attributionOf(segment, above, names);
    }
    const shown = text.slice(segment.start, segment.end);
    yield { form: 'fence', start, end, text: shown, ...attribution, line: output?.inferred ? undefined : line };
  }
}
