import { ProbesealError } from '../../schema/errors.ts';
import { type HttpRequest, type HttpResponse, type RetryPolicy, sendWithRetries } from './http.ts';

const MOST_REDIRECTS = 5;

interface Route {
  /** Names the file in an error. */
  readonly place: string;
  readonly url: URL;
  /** The statuses that are followed. */
  readonly redirects: readonly number[];
  readonly retries: RetryPolicy;
}

const refusal = (place: string, cause: string): ProbesealError =>
  new ProbesealError('network', `${place}: the server redirects ${cause}`, {
    hint: 'Check the address, or give the one that the server means.',
  });

/** A redirect must not lead from https to http. */
function redirected(place: string, from: URL, location: string | undefined): URL {
  const to = location && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  if (to && ['https:', from.protocol].includes(to.protocol)) return to;
  throw refusal(place, 'to an address that is malformed or less secure');
}

/** As `sendWithRetries`, but a redirect has the request made anew for its address. */
export async function sendAndFollow<T>(
  { place, url: first, redirects, retries }: Route,
  makeRequest: (url: URL) => HttpRequest | Promise<HttpRequest>,
  use: (answer: HttpResponse) => Promise<T>,
): Promise<T> {
  let [url, retried] = [first, false];
  const follow = async (answer: HttpResponse): Promise<URL | { result: T }> => {
    retried ||= answer.retried;
    if (redirects.includes(answer.status)) return redirected(place, url, answer.headers.location);
    return { result: await use({ ...answer, retried }) };
  };
  for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
    const step = await sendWithRetries(place, () => makeRequest(url), follow, retries);
    if ('result' in step) return step.result;
    url = step;
  }
  throw refusal(place, `more than ${MOST_REDIRECTS} times`);
}
