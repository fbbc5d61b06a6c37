// Where a bucket is and who we are, from the usual AWS variables. No message here may quote one of their values.
import { usageError } from '../../schema/errors.ts';

type Environment = Readonly<Record<string, string | undefined>>;

interface Credentials {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken: string | undefined;
}

export interface S3Settings {
  readonly name: string;
  /** The URL of the prefix, with no `/` at its end. */
  readonly base: string;
  readonly region: string;
  /** Without them, requests go unsigned. */
  readonly credentials: Credentials | undefined;
}

/** The first of these variables that is set. */
function variable(env: Environment, names: readonly string[], shape: RegExp, expected: string): string | undefined {
  const name = names.find((candidate) => env[candidate]?.trim());
  const value = name && env[name]?.trim();
  if (!value || shape.test(value)) return value;
  throw usageError(`$${name} is not ${expected}`, 'Correct it, or unset it.');
}

function credentialsIn(env: Environment): Credentials | undefined {
  const [accessKeyId, secretAccessKey, sessionToken] = ['ACCESS_KEY_ID', 'SECRET_ACCESS_KEY', 'SESSION_TOKEN'].map(
    (name) => variable(env, [`AWS_${name}`], /^[ -~]+$/, 'one line of ASCII'),
  );
  if (accessKeyId && secretAccessKey) return { accessKeyId, secretAccessKey, sessionToken };
  if (!accessKeyId && !secretAccessKey) return undefined;
  throw usageError('only one of $AWS_ACCESS_KEY_ID and $AWS_SECRET_ACCESS_KEY is set', 'Set both, or neither.');
}

function bucketUrl(bucket: string, region: string, env: Environment): string {
  const expected = 'a plain http(s) URL, such as https://s3.example.com';
  const endpoint = variable(env, ['AWS_ENDPOINT_URL_S3', 'AWS_ENDPOINT_URL'], /^https?:\/\/[^\s@?#]+$/i, expected);
  if (endpoint && !URL.canParse(endpoint)) throw usageError(`the S3 endpoint is not ${expected}`, 'Correct it.');
  if (endpoint) return `${endpoint.replace(/\/$/, '')}/${bucket}`;
  const host = `s3.${region}.amazonaws.com${region.startsWith('cn-') ? '.cn' : ''}`;
  // Amazon's certificate covers one label before the host, and no more.
  return /^[a-z\d-]+$/.test(bucket) ? `https://${bucket}.${host}` : `https://${host}/${bucket}`;
}

/** `address` is `s3://bucket/prefix`, with the prefix as it is written in keys. */
export function s3Settings(address: string, env: Environment): S3Settings {
  const [bucket = '', ...rest] = address.slice('s3://'.length).split('/');
  const prefix = rest.filter(Boolean);
  if (!/^[a-z\d][\w.-]*$/i.test(bucket) || prefix.some((part) => /^\.\.?$/.test(part))) {
    throw usageError(
      'the address is not of the form s3://BUCKET/PREFIX',
      'Give credentials in the AWS_* variables only.',
    );
  }
  const region = variable(env, ['AWS_REGION', 'AWS_DEFAULT_REGION'], /^[\w-]+$/, 'a region') ?? 'us-east-1';
  return {
    name: `s3://${[bucket, ...prefix].join('/')}`,
    base: [bucketUrl(bucket, region, env), ...prefix.map(encodeURIComponent)].join('/'),
    region,
    credentials: credentialsIn(env),
  };
}
