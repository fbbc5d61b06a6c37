// A stream as the list of its events: server-sent events, or one JSON object to a line.
import { LazyJson, type Value } from './lazy-json.ts';
import { numberedLines } from './lines.ts';

export interface Stream {
  readonly events: readonly Value[];
  /** The line on which each event starts. */
  readonly lines: readonly number[];
}

/** An empty name makes a comment, such as a keep-alive. */
const FIELD = /^(data|event|id|retry|): ?/;
const OBJECT = /^\s*\{.*\}\s*$/s;
/** Such as the line that `curl -w` adds. Each counts as an event. */
const MOST_STRAY_LINES = 2;

/** `{ event, id, retry, data }`, as JSON text. `data` is written as it came if it looks like JSON. */
function eventOf(fields: ReadonlyMap<string, string>): Value {
  const member = ([name, text]: [string, string]) =>
    `"${name}":${name === 'data' && OBJECT.test(text) ? text : JSON.stringify(text)}`;
  return new LazyJson(`{${Array.from(fields, member).join()}}`);
}

/** Section 9.2.6 of the HTML standard, except that an event that is cut off still counts. */
function serverSentEvents(text: string): Stream | undefined {
  const [events, lines]: [Value[], number[]] = [[], []];
  const fields = new Map<string, string>();
  let [strays, hasData] = [0, false];
  const dispatch = () => {
    if (fields.size > 0) events.push(eventOf(fields));
    fields.clear();
  };
  for (const [line, number] of numberedLines(text)) {
    const [prefix, name] = FIELD.exec(line) ?? [];
    if (prefix === undefined) {
      dispatch();
      if (line.trim() === '') continue;
      if (!hasData || ++strays > MOST_STRAY_LINES) return undefined;
      events.push(line);
      lines.push(number);
    } else if (name) {
      if (fields.size === 0) lines.push(number);
      const [earlier, value] = [name === 'data' ? fields.get(name) : undefined, line.slice(prefix.length).trimEnd()];
      fields.set(name, earlier === undefined ? value : `${earlier}\n${value}`);
      hasData ||= name === 'data' && value !== '';
    }
  }
  dispatch();
  return hasData ? { events, lines } : undefined;
}

function jsonLines(text: string): Stream | undefined {
  const [events, lines]: [Value[], number[]] = [[], []];
  let strays = 0;
  for (const [line, number] of numberedLines(text)) {
    if (line.trim() === '') continue;
    const isEvent = OBJECT.test(line);
    if (!isEvent && (events.length === 0 || ++strays > MOST_STRAY_LINES)) return undefined;
    events.push(isEvent ? new LazyJson(line) : line);
    lines.push(number);
  }
  return events.length > 0 ? { events, lines } : undefined;
}

/** Both texts as streams of one kind. One line of JSON against another is a body, and no stream. */
export function asStreams(a: string, b: string): [Stream, Stream] | undefined {
  for (const read of [serverSentEvents, jsonLines]) {
    const from = read(a);
    const to = from && read(b);
    const count = (stream: Stream) => stream.events.filter((event) => event instanceof LazyJson).length;
    if (from && to) return Math.max(count(from), count(to)) > 1 ? [from, to] : undefined;
  }
  return undefined;
}
