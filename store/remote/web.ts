import { ProbesealError } from '../../schema/errors.ts';
import { DEFAULT_RETRIES, type HttpResponse, type RetryPolicy } from './http.ts';
import { sendAndFollow } from './redirects.ts';
import { type Consumer, placeIn, type Remote } from './remote.ts';

const REDIRECTS = [301, 302, 303, 307, 308];
const ABSENT = [404, 410];
const HEADERS = { 'accept-encoding': 'gzip, identity', 'cache-control': 'no-cache', 'user-agent': 'probeseal' };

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

  #get<T>(method: 'GET' | 'HEAD', path: string, use: (answer: HttpResponse) => Promise<T>): Promise<T | undefined> {
    const place = placeIn(this, path);
    const judge = async (answer: HttpResponse) => {
      if (answer.status === 200) return use(answer);
      if (ABSENT.includes(answer.status)) return undefined;
      throw new ProbesealError('network', `${place}: the server answered ${answer.status}`, {
        hint: 'Check the address, and that the site is public. Some hosts answer 403 for a file that is not there.',
      });
    };
    const route = { place, url: new URL(path, this.#base), redirects: REDIRECTS, retries: this.#retries };
    return sendAndFollow(route, (url) => ({ method, url, headers: HEADERS }), judge);
  }
}
