import { ProbesealError } from '../../schema/errors.ts';
import { FolderRemote } from './folder.ts';
import type { Remote, WritableRemote } from './remote.ts';
import { S3Remote } from './s3.ts';
import { s3Settings } from './s3-settings.ts';
import { WebRemote } from './web.ts';

const schemeOf = (address: string): string | undefined => /^([a-z][a-z\d+.-]+):\/\//i.exec(address)?.[1]?.toLowerCase();

/** A mistyped `s3:/bucket` must not become a folder of that name. */
const isFolder = (address: string): boolean =>
  address !== '' && schemeOf(address) === undefined && !/^(?:s3|https?):/i.test(address);

// No message here quotes an address, since a mistaken one may hold a password.

export function openSource(address: string): Remote {
  if (isFolder(address)) return new FolderRemote(address);
  if (schemeOf(address) === 's3') return new S3Remote(s3Settings(address, process.env));
  if (/^https?:\/\/[^?]+$/i.test(address) && URL.canParse(address)) return new WebRemote(new URL(address));
  throw new ProbesealError('usage', 'the source is not a folder, an s3:// address or an http(s) URL with no query', {
    hint: 'Name the place that holds the site\'s "checkpoint" file.',
  });
}

export function openDestination(address: string): WritableRemote {
  if (isFolder(address)) return new FolderRemote(address);
  if (schemeOf(address) !== 's3') {
    throw new ProbesealError('usage', 'the destination is neither a folder nor an s3:// address', {
      hint: 'Write s3://BUCKET/PREFIX. For any other host, publish to a folder and upload that, with its "checkpoint" file last.',
    });
  }
  const settings = s3Settings(address, process.env);
  if (settings.credentials) return new S3Remote(settings);
  throw new ProbesealError('usage', `publishing to ${settings.name} needs credentials`, {
    hint: 'Set $AWS_ACCESS_KEY_ID and $AWS_SECRET_ACCESS_KEY. For a profile, run: eval "$(aws configure export-credentials --format env)"',
  });
}
