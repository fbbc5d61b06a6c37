// Codex's session files ("rollouts"), whose items are those of OpenAI's Responses API, and the events of `codex exec --json`.

import { JsonNode } from '../json-node.ts';
import { type ToolCall, type ToolResult, textOfContent } from './call.ts';

const SHELL_TOOL = /^(?:shell|shell_command|exec_command|local_shell|container\.exec)$/;
/** Lines such as "Wall time: 0.2 seconds", and then "Output:". */
const PREAMBLE =
  /^(?:(?:Command|Chunk ID|Wall time|Exit code|Process|Original token count|Total output lines|Script)\b.*\n){1,8}Output:\n?/;

/** A command is a line, or a list of words such as `bash -lc LINE`. */
function commandOf(command: JsonNode | undefined): string | undefined {
  const words = command?.items.map((word) => word.string ?? '') ?? [];
  if (words.length === 0) return command?.string;
  return words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? words[2] : words.join(' ');
}

function resultOf(content: JsonNode | undefined): ToolResult {
  const output = textOfContent(content);
  // Some versions wrap the output and its exit status in JSON, inside the string.
  const wrapper = output?.text.startsWith('{') ? new JsonNode(output) : content;
  const exit = wrapper?.get('metadata', 'exit_code')?.number;
  if (exit !== undefined) {
    const seconds = wrapper?.get('metadata', 'duration_seconds')?.number;
    return { output: wrapper?.get('output')?.text, exit, durationMs: seconds && seconds * 1000 };
  }
  const preamble = PREAMBLE.exec(output?.text ?? '')?.[0] ?? '';
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(preamble)?.[1];
  const seconds = /^Wall time:? ([\d.]+)/m.exec(preamble)?.[1];
  return {
    output,
    start: preamble.length,
    exit: code === undefined ? undefined : Number(code),
    durationMs: seconds === undefined ? undefined : Number(seconds) * 1000,
    partial: /^(?:Process|Script) running/m.test(preamble),
  };
}

function requestOf(item: JsonNode): Omit<ToolCall, 'id'> {
  const tool = item.get('name')?.string ?? 'local_shell';
  const given = item.get('arguments') ?? item.get('input') ?? item.get('action');
  const inner = given?.text;
  const input = inner ? new JsonNode(inner) : given;
  const shell = SHELL_TOOL.test(tool) ? commandOf(input?.get('command') ?? input?.get('cmd')) : undefined;
  return { tool, shell, input: input?.written };
}

/** An item of `codex exec --json` holds both the call and its result. */
function finishedCall(item: JsonNode): ToolCall[] {
  const [id, type] = [item.get('id')?.string, (item.get('type') ?? item.get('item_type'))?.string];
  if (type === 'command_execution') {
    const result = { output: item.get('aggregated_output')?.text, exit: item.get('exit_code')?.number };
    return [{ id, tool: 'shell', shell: commandOf(item.get('command')), result }];
  }
  if (type !== 'mcp_tool_call') return [];
  const output = textOfContent(item.get('result', 'content') ?? item.get('error', 'message'));
  return [{ id, tool: item.get('tool')?.string, input: item.get('arguments')?.written, result: { output } }];
}

export function codexCalls(record: JsonNode): ToolCall[] {
  const kind = record.get('type')?.string;
  // The first versions wrote each item with nothing around it.
  const item = record.get(kind === 'response_item' ? 'payload' : 'item') ?? record;
  if (kind === 'item.completed') return finishedCall(item);
  const [id, type = ''] = [item.get('call_id')?.string, item.get('type')?.string];
  const [call, isResult] = /^(?:function|custom_tool|local_shell)_call(_output)?$/.exec(type) ?? [];
  if (!call) return [];
  return [isResult ? { id, result: resultOf(item.get('output')) } : { id, ...requestOf(item) }];
}
