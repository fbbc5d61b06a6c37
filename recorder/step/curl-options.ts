/** What `step` must know of the options that the user gave curl. */
export interface CurlOptions {
  readonly dumpHeader: string | undefined;
  readonly writeOut: string | undefined;
  readonly createsFolders: boolean;
  readonly retries: boolean;
  /** What it prints may be longer or shorter than the size that it reports. */
  readonly decodes: boolean;
  /** It prints no body, or prints its own remarks in the middle of one. */
  readonly losesBody: boolean;
  /** The index at which more options can go, and win. */
  readonly end: number;
}

/** The short options that take a value, which is the rest of their word or else the next one. See curl(1). */
const SHORT = /^-([^-AbcCdDeEFHKmoPQrtTuUwxXyYz]*)(?:([AbcCdDeEFHKmoPQrtTuUwxXyYz])(.*))?$/s;
/** Since 8.16, a long option's value may follow `=`. */
const LONG = /^--([\w.-]+)(?:=(.*))?$/s;
/** The long options whose value is wanted, or may itself look like an option. */
const LONG_WITH_VALUE =
  /^(?:data(?:-\w+)?|json|form(?:-string)?|header|user|user-agent|cookie|url-query|output|dump-header|write-out|stderr|trace(?:-ascii)?)$/;
const LONG_NAMES: Readonly<Record<string, string>> = { D: 'dump-header', w: 'write-out', s: 'silent', v: 'verbose' };

export const isStdout = (path: string | undefined): boolean => ['-', '/dev/stdout', '/dev/fd/1'].includes(path ?? '');

export function readCurlOptions(args: readonly string[]): CurlOptions {
  const given = new Map<string, string | undefined>();
  let at = 0;
  for (; at < args.length && args[at] !== '--'; at++) {
    const arg = args[at] ?? '';
    const [, name, value] = LONG.exec(arg) ?? [];
    const [, switches = '', letter, attached] = SHORT.exec(arg) ?? [];
    for (const one of switches) given.set(LONG_NAMES[one] ?? one, undefined);
    if (arg === '--next' || arg === '-:') given.clear();
    else if (name) given.set(name, value ?? (LONG_WITH_VALUE.test(name) ? args[++at] : undefined));
    else if (letter) given.set(LONG_NAMES[letter] ?? letter, attached || args[++at]);
  }
  const chatters = given.has('verbose') || !(given.has('silent') || given.has('no-progress-meter'));
  const traces = isStdout(given.get('trace')) || isStdout(given.get('trace-ascii'));
  return {
    dumpHeader: given.get('dump-header'),
    writeOut: given.get('write-out'),
    createsFolders: given.has('create-dirs'),
    retries: given.has('retry'),
    decodes: given.has('compressed') || given.has('tr-encoding') || given.has('raw'),
    losesBody: given.has('out-null') || traces || (chatters && isStdout(given.get('stderr'))),
    end: at,
  };
}
