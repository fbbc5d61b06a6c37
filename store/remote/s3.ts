import { createHash } from 'node:crypto';
import { AwsV4Signer } from 'aws4fetch';
import type { Chunks } from '../../schema/bytes.ts';
import { Digester, digestChunks } from '../../schema/digest.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { enforceSize } from '../../schema/limits.ts';
import { DEFAULT_RETRIES, type HttpRequest, type HttpResponse, type RetryPolicy } from './http.ts';
import { headersFor } from './layout.ts';
import { sendAndFollow } from './redirects.ts';
import { bounded, type Consumer, placeIn, type Version, type WritableRemote } from './remote.ts';
import { conditionRefused, expectAbsence } from './s3-errors.ts';
import type { S3Settings } from './s3-settings.ts';

type Headers = HttpRequest['headers'];

/** Those that keep a request's method and body. Amazon answers 307 while a new bucket's name spreads through DNS. */
const REDIRECTS = [307, 308];

/** An ETag less its quotes, and less the `W/` that a compressing front server adds and no `If-Match` accepts. */
const versionOf = ({ headers: { etag = '' } }: HttpResponse): string => etag.replace(/^(?:W\/)?"?|"$/g, '');

/** A bucket with Object Lock refuses a PUT without Content-MD5. */
async function measure(chunks: Chunks) {
  const [digester, md5] = [new Digester(), createHash('md5')];
  for await (const chunk of chunks) {
    digester.push(chunk);
    md5.update(chunk);
  }
  return { ...digester.finish(), md5: md5.digest('base64') };
}

export class S3Remote implements WritableRemote {
  readonly name: string;
  readonly #settings: S3Settings;
  readonly #retries: RetryPolicy;
  readonly #signingKeys = new Map<string, ArrayBuffer>();
  /** HTTP wants an ETag in quotes, which Ceph and DigitalOcean Spaces refuse. What worked last is tried first. */
  #quotesEtags = true;

  constructor(settings: S3Settings, retries = DEFAULT_RETRIES) {
    this.name = settings.name;
    this.#settings = settings;
    this.#retries = retries;
  }

  async has(path: string): Promise<boolean> {
    const found = await this.#send('HEAD', path, {}, async ({ status }) => status);
    // The answer to a HEAD has no body, so only a GET can say why it was refused.
    return found === 200 || (found !== 404 && (await this.#versionAt(path)) !== null);
  }

  read<T>(path: string, consume: Consumer<T>): Promise<T | undefined> {
    return this.#send('GET', path, {}, (answer) =>
      answer.status === 200 ? consume(answer.body, versionOf(answer)) : this.#expectAbsence(answer, path),
    );
  }

  /**
   * Not every server checks a payload's digest, so each object is read back. That also shows whether a write whose
   * answer was lost took effect.
   */
  async write(path: string, chunks: () => Chunks, expected?: Version): Promise<boolean> {
    const place = placeIn(this, path);
    const { size, sha256, md5 } = await measure(chunks());
    enforceSize('uploadBytes', size, place, 'Publish to a folder, and copy that to the bucket with another tool.');
    const headers = {
      ...headersFor(path),
      'content-length': String(size),
      'content-md5': md5,
      'x-amz-content-sha256': sha256,
    };
    const judge = async (answer: HttpResponse) => {
      if (answer.status === 200) return 'written';
      if (answer.status !== 412) await this.#expectAbsence(answer, path);
      return answer.retried ? 'unsure' : 'refused';
    };
    const readsBack = async () =>
      (await this.read(path, (body) => digestChunks(bounded(body, 'uploadBytes', place))))?.sha256 === sha256;

    for (const { condition, quoted } of this.#conditionsFor(expected)) {
      const result = await this.#send('PUT', path, { ...headers, ...condition }, judge, chunks);
      if (result === 'written') this.#quotesEtags = quoted;
      if (result !== 'refused' && (await readsBack())) return true;
      if (result === 'written' || expected === undefined) {
        throw new ProbesealError('conflict', `${place} does not read back as it was written`, {
          hint: 'Another publisher replaced it, or the server altered it. Run the command again.',
        });
      }
      if ((await this.#versionAt(path)) !== expected) return false;
    }
    throw conditionRefused(place);
  }

  /**
   * The ways to make a write conditional on a file's version. The next way is tried only if the server refused although
   * the file was at that version.
   */
  #conditionsFor(expected: Version | undefined): { condition: Headers; quoted: boolean }[] {
    const quoted = this.#quotesEtags;
    if (expected === undefined) return [{ condition: {}, quoted }];
    if (expected === null) return [{ condition: { 'if-none-match': '*' }, quoted }];
    // A server that gave no ETag might take an empty condition for none.
    return (expected === '' ? [] : [quoted, !quoted]).map((quoted) => ({
      condition: { 'if-match': quoted ? `"${expected}"` : expected },
      quoted,
    }));
  }

  async #versionAt(path: string): Promise<Version> {
    return (await this.read(path, async (_, version) => version)) ?? null;
  }

  #expectAbsence(answer: HttpResponse, path: string): Promise<undefined> {
    return expectAbsence(answer, placeIn(this, path), this.#settings.region);
  }

  #send<T>(
    method: HttpRequest['method'],
    path: string,
    headers: Headers,
    use: (answer: HttpResponse) => Promise<T>,
    body?: () => Chunks,
  ): Promise<T> {
    const url = new URL(`${this.#settings.base}/${path}`);
    const route = { place: placeIn(this, path), url, redirects: REDIRECTS, retries: this.#retries };
    return sendAndFollow(
      route,
      async (url) => ({ ...(await this.#sign({ method, url, headers })), body: body?.() }),
      use,
    );
  }

  async #sign(request: HttpRequest): Promise<HttpRequest> {
    const { region, credentials } = this.#settings;
    if (!credentials) return request;
    const { method, url, headers } = request;
    const scope = { service: 's3', region, cache: this.#signingKeys };
    const signed = await new AwsV4Signer({ method, url: url.href, headers, ...scope, ...credentials }).sign();
    return { method, url: signed.url, headers: Object.fromEntries(signed.headers) };
  }
}
