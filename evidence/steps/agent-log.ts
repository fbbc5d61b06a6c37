// The JSONL log of a coding agent. A tool's result is evidence; the agent's messages, and what it asked of a tool, are not.

import { Body, type PlacedText, passageOf } from '../../schema/body.ts';
import { LIMITS } from '../../schema/limits.ts';
import { linesOf } from '../../verifiers/core/steps/heads.ts';
import type { Part } from './accounts.ts';
import type { ToolCall } from './agents/call.ts';
import { claudeCodeCalls } from './agents/claude-code.ts';
import { codexCalls } from './agents/codex.ts';
import { requestIn } from './curl/command.ts';
import { readOutput } from './curl/output.ts';
import { stitch } from './derived-text.ts';
import { JsonNode } from './json-node.ts';
import { parseInstant } from './line.ts';

/** Their results repeat what the agent wrote, or are the words of another agent. */
const OWN_WORDS =
  /^(?:Task(?:Create|Update|Get|List)?|Agent|Todo\w+|Write|(?:Multi|Notebook)?Edit|\w+PlanMode|AskUserQuestion|SendMessage|apply_patch|update_plan|wait|\w+_agent)$/;
/** What an agent's program writes where it shortened an output. */
const SHORTENED =
  /\d (?:lines|char(?:acter)?s|tokens|bytes) truncated|omitted \d+ of \d+ lines|^<persisted-output>|^Warning: truncated output/m;

/** What a result says. Only the output of curl is searched for a head and a step line. */
function answerOf({ tool = '', shell, result }: ToolCall): Partial<Part> {
  if (!result) return {};
  const { output, start = 0, durationMs, partial = false } = result;
  const measures = { exit: result.exit ?? (shell !== undefined && result.succeeded ? 0 : undefined), durationMs };
  if (!output || OWN_WORDS.test(tool)) return measures;
  const printed = start === 0 ? output : stitch(output, [[start, output.text.length]]);
  const cut = partial || SHORTENED.test(printed.text);
  const whole = new Body({ passage: passageOf(printed, 0), place: printed.place(0), cut });
  const parts = shell?.match(/\bcurl\b/g)?.length === 1 && !cut ? readOutput(printed, undefined) : undefined;
  const [head, line] = [parts?.find(({ headers }) => headers), parts?.find(({ kind }) => kind === 'step-line')];
  return {
    ...requestIn(shell ?? ''),
    ...head,
    ...measures,
    status: line?.status ?? head?.status,
    ownName: line?.ownName,
    output: whole,
    body: parts ? parts.find(({ body }) => body)?.body : whole,
  };
}

interface Logged {
  call: ToolCall;
  readonly record: JsonNode;
  readonly at: number | undefined;
  ended?: number | undefined;
}

function toPart({ call, record, at, ended }: Logged): Part {
  const answer = answerOf(call);
  return {
    ...answer,
    kind: 'agent-log',
    origin: 'agent-log',
    step: undefined,
    title: call.tool?.replace(/^mcp__.*?__/, ''),
    command: call.shell ?? `${call.tool} ${call.input ?? ''}`.trim(),
    at,
    durationMs: answer.durationMs ?? (at && ended && ended >= at ? ended - at : undefined),
    place: answer.place ?? answer.output?.place ?? record.span,
  };
}

/** The records that may describe a call. They are a line each, or the items of one list. */
function* recordsOf(file: PlacedText): Generator<JsonNode> {
  const items = new JsonNode(file).items;
  yield* items;
  if (items.length > 0) return;
  for (const [line, start, end] of linesOf(file.text))
    if (/"(?:tool_use|tool_result|\w+_call(?:_output)?|command_execution)"/.test(line))
      yield new JsonNode(file, start, end);
}

/** One part for each call, in the order in which they were made. A line that cannot be read is passed over. */
export function readAgentLog(file: PlacedText): Part[] {
  const calls: Logged[] = [];
  const byId = new Map<string | undefined, Logged>();
  for (const record of recordsOf(file)) {
    const at = parseInstant(record.get('timestamp')?.string);
    for (const call of [...claudeCodeCalls(record), ...codexCalls(record)]) {
      const known = byId.get(call.id);
      if (call.tool === undefined) {
        if (known && !known.call.result) [known.call, known.ended] = [{ ...known.call, result: call.result }, at];
      } else if ((!known || call.result) && calls.length < LIMITS.stepLines) {
        // A resumed session repeats earlier calls under their ids, while `codex exec` numbers each turn's items afresh.
        const logged = { call, record, at };
        calls.push(logged);
        byId.set(call.id, logged);
      }
    }
  }
  return calls.map(toPart);
}
