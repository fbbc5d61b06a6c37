import type { Exchange } from '../../../schema/exchange.ts';

const URL_IN_COMMAND = /(?<=[\s'"=])https?:\/\/[^\s'"]+/g;
/** A pipe, a list or a redirection, outside quotation marks, or an option that takes curl to another address. */
const MAY_DIFFER =
  /[|;&<>`\n]|\$\(|\s(?:-[A-Za-z]*[LGKx:]|--(?:location|get|config|next|url-query|proxy|connect-to|resolve))/;
const LONGEST_COMMAND = 8192;

/** The method that a curl command asks for. */
export function methodIn(command: string): string {
  const named = /(?:^|(?:-[A-Za-z]*X|--request)[ =]?['"]?)([A-Z]{3,7})['"]?(?: |$)/.exec(command)?.[1];
  if (named) return named;
  if (/ (?:-[sSivf]*I\w*|--head)(?: |$)/.test(command)) return 'HEAD';
  if (/ (?:-T|--upload-file) /.test(command)) return 'PUT';
  return / (?:-[sSivf]*[dF]|--data[\w-]*|--json|--form)[ ='"@]/.test(command) ? 'POST' : 'GET';
}

/** The request of a command that is one call of curl to one address, so that what it printed is that address's answer. */
export function requestIn(command: string): Pick<Exchange, 'method' | 'url'> {
  const line = command
    .replaceAll('\\\n', ' ')
    .replace(/ 2>(?:&1|\/dev\/null)\s*$/, '')
    .trim();
  if (!line.startsWith('curl ') || line.length > LONGEST_COMMAND) return {};
  const [url, another] = line.match(URL_IN_COMMAND) ?? [];
  const unquoted = line.replace(/'[^']*'|"(?:[^"\\]|\\.){0,4096}"/gs, "''");
  return !url || another || /[${[]/.test(url) || MAY_DIFFER.test(unquoted) ? {} : { method: methodIn(line), url };
}
