/** What `step` must know of the options that the user gave curl. */
export interface CurlOptions {
  readonly dumpHeader: string | undefined;
  readonly writeOut: string | undefined;
  readonly compressed: boolean;
  /** The index at which more options can go, and win. */
  readonly end: number;
}

/** The short options that take a value, which is the rest of their word or else the next one. See curl(1). */
const SHORT_WITH_VALUE = /^-[^-]*?([AbcCdDeEFHKmoPQrtTuUwxXyYz])(.*)$/s;
/** The long options whose value may itself look like an option. */
const LONG_WITH_TEXT = /^--(?:data(?:-\w+)?|json|form(?:-string)?|header|user|user-agent|cookie|url-query|output)$/;
const SHORT_NAMES: Record<string, string> = { '--dump-header': 'D', '--write-out': 'w' };

export function readCurlOptions(args: readonly string[]): CurlOptions {
  const values = new Map<string, string | undefined>();
  let [at, compressed] = [0, false];
  for (; at < args.length && args[at] !== '--'; at++) {
    const arg = args[at] ?? '';
    const [, letter = SHORT_NAMES[arg], attached] = SHORT_WITH_VALUE.exec(arg) ?? [];
    if (typeof letter === 'string') values.set(letter, attached || args[++at]);
    else if (LONG_WITH_TEXT.test(arg)) at++;
    else if (arg === '--next' || arg === '-:') values.clear();
    else compressed ||= arg === '--compressed';
  }
  return { dumpHeader: values.get('D'), writeOut: values.get('w'), compressed, end: at };
}
