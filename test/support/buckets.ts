// The ways in which real buckets differ, each as a wrapper of a well-behaved bucket's handler.
import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';

export const refuse = (response, status, code = 'PreconditionFailed', rest = '', headers = {}) =>
  response.writeHead(status, headers).end(`<Error><Code>${code}</Code>${rest}</Error>`);

export const QUIRKY_BUCKETS = {
  'refuses a quoted ETag': (bucket) => (request, response) => {
    const etag = request.headers['if-match'];
    if (etag?.includes('"')) return refuse(response, 412);
    if (etag) request.headers['if-match'] = `"${etag}"`;
    return bucket(request, response);
  },

  'gives weak ETags': (bucket) => (request, response) => {
    const writeHead = response.writeHead.bind(response);
    response.writeHead = (status, headers) =>
      writeHead(status, headers?.etag ? { etag: `W/${headers.etag}` } : headers);
    return bucket(request, response);
  },

  'has Object Lock': (bucket) => async (request, response) => {
    const { method, url, headers } = request;
    if (method !== 'PUT') return bucket(request, response);
    const body = await buffer(request).catch(() => Buffer.of());
    if (headers['content-md5'] !== createHash('md5').update(body).digest('base64'))
      return refuse(response, 400, 'InvalidRequest');
    return bucket(Object.assign(Readable.from([body]), { method, url, headers }), response);
  },

  'times out on the first upload of each file': (bucket) => {
    const seen = new Set();
    return (request, response) => {
      if (request.method !== 'PUT' || seen.has(request.url)) return bucket(request, response);
      seen.add(request.url);
      return refuse(response, 400, 'RequestTimeout');
    };
  },

  redirects: (bucket) => (request, response) =>
    request.url.startsWith('/moved/')
      ? bucket(request, response)
      : response.writeHead(307, { location: `/moved${request.url}` }).end(),
};
