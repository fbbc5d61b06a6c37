// Claude Code's session files, and its `--output-format stream-json`. A call and its result are blocks of two messages.

import type { JsonNode } from '../json-node.ts';
import { type ToolCall, type ToolResult, textOfContent } from './call.ts';

function resultOf(block: JsonNode, details: JsonNode | undefined): ToolResult {
  const output = textOfContent(block.get('content'));
  const failed = block.get('is_error')?.value === true;
  const [opening = '', exit] = (failed && /^(?:Error: )?Exit code (\d+)\n?/.exec(output?.text ?? '')) || [];
  const partial = details?.get('backgroundTaskId') !== undefined || details?.get('interrupted')?.value === true;
  // It forgives some statuses, such as grep's 1, and then says how it read them.
  const succeeded = !failed && !partial && !details?.get('returnCodeInterpretation');
  return { output, start: opening.length, exit: exit === undefined ? undefined : Number(exit), succeeded, partial };
}

export function claudeCodeCalls(record: JsonNode): ToolCall[] {
  return (record.get('message', 'content')?.items ?? []).flatMap((block): ToolCall[] => {
    const type = block.get('type')?.string;
    if (type === 'tool_result') {
      const details = record.get('toolUseResult') ?? record.get('tool_use_result');
      return [{ id: block.get('tool_use_id')?.string, result: resultOf(block, details) }];
    }
    if (type !== 'tool_use') return [];
    const [tool, input] = [block.get('name')?.string, block.get('input')];
    const shell = tool === 'Bash' || tool === 'PowerShell' ? input?.get('command')?.string : undefined;
    return [{ id: block.get('id')?.string, tool, shell, input: input?.written }];
  });
}
