/** Whether `*`, standing for any characters, can make `pattern` into `text`. */
function matches(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  let at = text.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const found = at < 0 ? -1 : text.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && text.length - last.length >= at && text.endsWith(last);
}

export const parseUrl = (url: string | undefined): URL | undefined =>
  url !== undefined && URL.canParse(url) ? new URL(url) : undefined;

/** `*` never crosses a `/`. The scheme and host have no letter case, and the query counts only if the pattern has one. */
export function matchesUrl(pattern: string, url: string | undefined): boolean {
  const parsed = parseUrl(url);
  if (!parsed) return false;
  const parts =
    `${parsed.protocol}//${parsed.host}${parsed.pathname}${pattern.includes('?') ? parsed.search : ''}`.split('/');
  const wanted = pattern.split('/').map((part, index) => (index < 3 ? part.toLowerCase() : part));
  if (wanted.length === 3) wanted.push('');
  return parts.length === wanted.length && wanted.every((part, index) => matches(part, parts[index] ?? ''));
}
