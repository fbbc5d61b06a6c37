import { AwsV4Signer } from 'aws4fetch';
import { type Chunks, collect, fromUtf8 } from '../../schema/bytes.ts';
import { digestChunks } from '../../schema/digest.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { enforceSize } from '../../schema/limits.ts';
import { DEFAULT_RETRIES, type HttpRequest, type HttpResponse, type RetryPolicy, sendWithRetries } from './http.ts';
import { headersFor } from './layout.ts';
import { bounded, type Consumer, placeIn, type Version, type WritableRemote } from './remote.ts';
import type { S3Settings } from './s3-settings.ts';

const CHECK_ACCESS =
  'Check the AWS_* variables. Reading needs s3:GetObject and s3:ListBucket, and publishing s3:PutObject too.';

const HINTS: Record<number, string> = {
  301: "Set $AWS_REGION to the bucket's region.",
  404: 'Check the name of the bucket, or create it.',
  501: 'Use a server that supports If-Match and If-None-Match on PUT.',
};

/** An error's code alone is safe to show: the rest of its body may quote the request, credentials and all. */
async function codeOf({ body }: HttpResponse, place: string): Promise<string | undefined> {
  const text = fromUtf8(await collect(bounded(body, 'documentBytes', place)));
  return /<Code>([A-Z][a-z][A-Za-z]{1,60})<\/Code>/.exec(text)?.[1];
}

/** Returns if the answer says that the object is not there, and throws if it says anything else. */
async function expectAbsence(answer: HttpResponse, place: string): Promise<undefined> {
  const { status } = answer;
  const code = await codeOf(answer, place);
  if (status === 404 && code !== 'NoSuchBucket') return undefined;
  throw new ProbesealError('network', `${place}: the server answered ${status}${code ? ` (${code})` : ''}`, {
    hint: HINTS[status] ?? CHECK_ACCESS,
  });
}

export class S3Remote implements WritableRemote {
  readonly name: string;
  readonly #settings: S3Settings;
  readonly #retries: RetryPolicy;
  readonly #signingKeys = new Map<string, ArrayBuffer>();

  constructor(settings: S3Settings, retries = DEFAULT_RETRIES) {
    this.name = settings.name;
    this.#settings = settings;
    this.#retries = retries;
  }

  async has(path: string): Promise<boolean> {
    return (await this.#get('HEAD', path, async () => true)) ?? false;
  }

  read<T>(path: string, consume: Consumer<T>): Promise<T | undefined> {
    return this.#get('GET', path, consume);
  }

  /** Not every server checks a payload's digest, so each object is read back. That also settles a lost answer. */
  async write(path: string, chunks: () => Chunks, expected?: Version): Promise<boolean> {
    const place = placeIn(this, path);
    const { size, sha256 } = await digestChunks(chunks());
    enforceSize('uploadBytes', size, place, 'Publish to a folder, and copy that to the bucket with another tool.');
    const headers = {
      ...headersFor(path),
      ...(expected !== undefined && (expected === null ? { 'if-none-match': '*' } : { 'if-match': expected })),
      'content-length': String(size),
      'x-amz-content-sha256': sha256,
    };
    const makeRequest = async () => ({ ...(await this.#signedRequest('PUT', path, headers)), body: chunks() });
    const judge = async (answer: HttpResponse) => {
      if (answer.status === 200) return 'written';
      if (answer.status !== 412) await expectAbsence(answer, place);
      return answer.retried || expected === undefined ? 'unsure' : 'refused';
    };
    const result = await sendWithRetries(place, makeRequest, judge, this.#retries);
    if (result === 'refused') return false;
    const stored = await this.read(path, (body) => digestChunks(bounded(body, 'uploadBytes', place)));
    if (stored?.sha256 === sha256) return true;
    if (result === 'unsure' && expected !== undefined) return false;
    throw new ProbesealError('conflict', `${place} does not read back as it was written`, {
      hint: 'Another publisher replaced it, or the server altered it. Run the command again.',
    });
  }

  #get<T>(method: 'GET' | 'HEAD', path: string, consume: Consumer<T>): Promise<T | undefined> {
    const place = placeIn(this, path);
    const use = (answer: HttpResponse) =>
      answer.status === 200 ? consume(answer.body, answer.headers.etag ?? '') : expectAbsence(answer, place);
    return sendWithRetries(place, () => this.#signedRequest(method, path, {}), use, this.#retries);
  }

  async #signedRequest(
    method: HttpRequest['method'],
    path: string,
    headers: HttpRequest['headers'],
  ): Promise<HttpRequest> {
    const { base, region, credentials } = this.#settings;
    const url = `${base}/${path}`;
    if (!credentials) return { method, url: new URL(url), headers };
    const scope = { service: 's3', region, cache: this.#signingKeys };
    const signed = await new AwsV4Signer({ method, url, headers, ...scope, ...credentials }).sign();
    return { method, url: signed.url, headers: Object.fromEntries(signed.headers) };
  }
}
