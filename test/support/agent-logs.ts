// Synthetic logs in the layouts of Claude Code, Codex and HAR.

export const jsonl = (...records) =>
  `${records
    .flat()
    .map((record) => JSON.stringify(record))
    .join('\n')}\n`;

const at = (second) => `2026-09-05T13:00:${String(second).padStart(2, '0')}.000Z`;

const message = (type, second, ...content) => ({
  parentUuid: null,
  type,
  message: { role: type, content },
  timestamp: at(second),
});

export const claudeSays = (text) => message('assistant', 0, { type: 'text', text });

/** A call and its result. `input` is a command line, or another tool's `[name, arguments]`. */
export function claudeCall(number, input, content, isError = false) {
  const [name, given] = Array.isArray(input) ? input : ['Bash', { command: input }];
  const id = `toolu_${number}`;
  return [
    message('assistant', 2 * number, { type: 'tool_use', id, name, input: given }),
    message('user', 2 * number + 1, { tool_use_id: id, type: 'tool_result', content, is_error: isError }),
  ];
}

export const CODEX_OPENING = { timestamp: at(0), type: 'session_meta', payload: { id: 'session' } };

export const codexCall = (number, name, given, output) =>
  [
    { type: 'function_call', name, arguments: JSON.stringify(given), call_id: `call_${number}` },
    { type: 'function_call_output', call_id: `call_${number}`, output },
  ].map((payload, index) => ({ timestamp: at(2 * number + index), type: 'response_item', payload }));

export const harEntry = (url, content, { method = 'GET', status = 200, ...more } = {}) => ({
  startedDateTime: at(1),
  time: 12.5,
  request: { method, url, headers: [{ name: 'Accept', value: '*/*' }] },
  response: { status, headers: [{ name: 'X-Limit', value: '20' }], content },
  ...more,
});

export const har = (...entries) => JSON.stringify({ log: { version: '1.2', entries } }, null, 1);
