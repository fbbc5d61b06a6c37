// What a bucket's refusal means. Only its code and region are shown: the rest may quote the request, credentials and all.
import { collect, fromUtf8 } from '../../schema/bytes.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { formatTime } from '../../schema/words.ts';
import { type HttpResponse, RetryableError } from './http.ts';
import { bounded } from './remote.ts';

const CHECK_ACCESS =
  'Check the AWS_* variables. Reading needs s3:GetObject and s3:ListBucket, and publishing s3:PutObject too.';
const SET_REGION = "Set $AWS_REGION to the bucket's region.";
const NEEDS_CONDITIONS = 'Use a server that supports If-Match and If-None-Match on PUT.';

/** By the error's code, or else by its status. */
const HINTS: Record<string, string> = {
  AuthorizationHeaderMalformed: SET_REGION,
  IllegalLocationConstraintException: SET_REGION,
  InvalidRegion: SET_REGION,
  ExpiredToken: 'The credentials have expired. Get new ones.',
  InvalidToken: CHECK_ACCESS,
  NotImplemented: NEEDS_CONDITIONS,
  301: SET_REGION,
  400: 'The server does not accept this request. Check the endpoint and the bucket, or publish to a folder and upload that.',
  404: 'Check the name of the bucket, or create it.',
  501: NEEDS_CONDITIONS,
};

/** The upload stalled, or was altered on its way. */
const RETRYABLE = ['RequestTimeout', 'IncompleteBody', 'BadDigest'];

const REGION = /^[a-z]{2}[a-z\d-]{0,22}$/;

function clockHint({ headers }: HttpResponse): string {
  const theirs = Date.parse(headers.date ?? '');
  const times = Number.isNaN(theirs)
    ? ''
    : `: it says ${formatTime(Date.now())}, and the server's ${formatTime(theirs)}`;
  return `Set this machine's clock${times}.`;
}

function hintFor(answer: HttpResponse, text: string, code: string | undefined, ours: string): string {
  if (code === 'RequestTimeTooSkewed') return clockHint(answer);
  const region = String(answer.headers['x-amz-bucket-region'] ?? /<Region>([^<]*)</.exec(text)?.[1] ?? ours);
  // Amazon names the region in a 403 too, which is about access whatever region the request was signed for.
  const isElsewhere = [301, 400].includes(answer.status) && region !== ours && REGION.test(region);
  if (isElsewhere) return `The bucket is in another region. Set $AWS_REGION to ${region}.`;
  return HINTS[code ?? ''] ?? HINTS[answer.status] ?? CHECK_ACCESS;
}

/** Returns if the answer says that the object is not there, and throws if it says anything else. */
export async function expectAbsence(answer: HttpResponse, place: string, region: string): Promise<undefined> {
  const { status, body } = answer;
  const text = fromUtf8(await collect(bounded(body, 'documentBytes', place)));
  const code = /<Code>([A-Z][a-z][A-Za-z]{1,60})<\/Code>/.exec(text)?.[1];
  if (status === 404 && code !== 'NoSuchBucket') return undefined;
  const cause = `the server answered ${status}${code ? ` (${code})` : ''}`;
  if (code && RETRYABLE.includes(code)) throw new RetryableError(cause);
  throw new ProbesealError('network', `${place}: ${cause}`, { hint: hintFor(answer, text, code, region) });
}

export const conditionRefused = (place: string): ProbesealError =>
  new ProbesealError('network', `${place}: the server refuses a conditional write, though the file has not changed`, {
    hint: `No other publisher is in the way. ${NEEDS_CONDITIONS} Or publish to a folder, and upload that.`,
  });
