import type { PlacedText } from '../../../schema/body.ts';
import { JsonNode } from '../json-node.ts';

/** What one record of an agent's log says of a tool call. Its request and its result may be in different records. */
export interface ToolCall {
  readonly id: string | undefined;
  readonly tool?: string | undefined;
  /** The command line, if the tool is a shell. */
  readonly shell?: string | undefined;
  /** The tool's arguments, as written. */
  readonly input?: string | undefined;
  readonly result?: ToolResult | undefined;
}

export interface ToolResult {
  readonly output: PlacedText | undefined;
  /** Where the tool's own output starts, after what the agent's program put before it. */
  readonly start?: number | undefined;
  readonly exit?: number | undefined;
  /** The agent's program found no fault, which for a shell means exit status 0. */
  readonly succeeded?: boolean | undefined;
  readonly durationMs?: number | undefined;
  /** The command was still running. */
  readonly partial?: boolean | undefined;
}

/** A result is a string, or blocks of which some are text. */
export function textOfContent(content: JsonNode | undefined): PlacedText | undefined {
  const blocks = content?.items.length ? content.items : [content];
  return content?.text ?? JsonNode.textOf(blocks.map((block) => block?.get('text')));
}
