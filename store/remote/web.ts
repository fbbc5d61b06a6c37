import { ProbesealError } from '../../schema/errors.ts';
import { DEFAULT_RETRIES, type HttpResponse, type RetryPolicy, sendWithRetries } from './http.ts';
import { type Consumer, placeIn, type Remote } from './remote.ts';

const MOST_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const ABSENT = [404, 410];
const HEADERS = { 'accept-encoding': 'gzip, identity', 'cache-control': 'no-cache', 'user-agent': 'probeseal' };

const refusal = (place: string, cause: string): ProbesealError =>
  new ProbesealError('network', `${place}: ${cause}`, {
    hint: 'Check the address, and that the site is public. Some hosts answer 403 for a file that is not there.',
  });

/** A redirect may not give up TLS. */
function redirected(from: URL, location: string | undefined): URL | undefined {
  const to = location && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  return to && ['https:', from.protocol].includes(to.protocol) ? to : undefined;
}

/** A site on any web server. A user name and password in its URL are sent as basic authentication, and never shown. */
export class WebRemote implements Remote {
  readonly name: string;
  readonly #base: URL;
  readonly #retries: RetryPolicy;

  constructor(url: URL, retries = DEFAULT_RETRIES) {
    const prefix = url.pathname.replace(/\/index\.html$|\/$/, '');
    this.name = url.origin + prefix;
    this.#base = new URL(url);
    this.#base.pathname = `${prefix}/`;
    this.#retries = retries;
  }

  async has(path: string): Promise<boolean> {
    // Some hosts answer any unknown path with their front page.
    const isFile = async ({ headers }: HttpResponse) =>
      path.endsWith('.html') || !headers['content-type']?.startsWith('text/html');
    return (await this.#get('HEAD', path, isFile)) ?? false;
  }

  read<T>(path: string, consume: Consumer<T>): Promise<T | undefined> {
    return this.#get('GET', path, ({ body, headers }) => consume(body, headers.etag ?? ''));
  }

  async #get<T>(
    method: 'GET' | 'HEAD',
    path: string,
    use: (answer: HttpResponse) => Promise<T>,
  ): Promise<T | undefined> {
    const place = placeIn(this, path);
    let url = new URL(path, this.#base);
    const follow = async (answer: HttpResponse): Promise<URL | { found: T | undefined }> => {
      if (answer.status === 200) return { found: await use(answer) };
      if (ABSENT.includes(answer.status)) return { found: undefined };
      if (!REDIRECTS.includes(answer.status)) throw refusal(place, `the server answered ${answer.status}`);
      const next = redirected(url, answer.headers.location);
      if (next) return next;
      throw refusal(place, 'the server redirects to an address that is malformed or less secure');
    };
    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      const step = await sendWithRetries(place, () => ({ method, url, headers: HEADERS }), follow, this.#retries);
      if ('found' in step) return step.found;
      url = step;
    }
    throw refusal(place, `the server redirects more than ${MOST_REDIRECTS} times`);
  }
}
