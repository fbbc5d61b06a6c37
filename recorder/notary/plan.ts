/** The operator's flags for a notary, and the plan that they fix. */
import { dirname, resolve } from 'node:path';
import { platform } from '#platform';
import { type Endpoint, formatEndpoint, normalHost } from '../../evidence/proxy/endpoint.ts';
import { loadEntry, profileIfNamed } from '../../operations/common/named-files.ts';
import { PROFILE_NAME } from '../../rubric/profile/profile.ts';
import { usageError } from '../../schema/errors.ts';
import { digestOfTask, type Plan } from '../../schema/notary.ts';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import { findNeighbour } from '../../store/folder/neighbours.ts';
import { loadPublicKey } from '../../store/keys.ts';
import { readNamedFile } from '../../store/system/disk.ts';
import { isLoopback, requireToken } from './protocol.ts';

export interface NotaryFlags {
  readonly notary?: string;
  readonly notaryKey?: string;
  readonly rubric?: string;
  readonly taskFrom?: string;
  readonly profile?: string;
  readonly target?: string;
  readonly output: string;
}

export interface NotarySettings {
  readonly url: URL;
  readonly publicKey: Uint8Array;
  readonly token: string;
  readonly plan: Plan;
}

/** The text is not repeated: it may hold a password. */
function parseAddress(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`) {
    throw usageError(
      '--notary takes a URL with no path or login',
      'Give it as the notary prints it: "https://HOST:PORT".',
    );
  }
  if (url.protocol === 'https:' || isLoopback(normalHost(url.hostname))) return url;
  throw usageError(
    `--notary ${url.origin} would be sent secrets without TLS`,
    'Use https://, or a notary on loopback.',
  );
}

function taskIn(path: string, profile: OutsideFile | undefined): string | null {
  const { pass_when } = loadEntry(path, profile).value;
  return pass_when?.length ? digestOfTask(pass_when) : null;
}

function planOf({ target, rubric, taskFrom, profile, output }: NotaryFlags, allowlist: readonly Endpoint[]): Plan {
  // A profile says how a rubric and an entry are read, so the plan includes its digest whenever it has either of those.
  const found = profile ?? ((rubric ?? taskFrom) && findNeighbour(dirname(resolve(output)), PROFILE_NAME));
  const profileFile = profileIfNamed(found || undefined);
  return {
    target: target ?? null,
    allowlist: allowlist.map(formatEndpoint),
    rubric: rubric === undefined ? null : platform.sha256Hex(readNamedFile(rubric).bytes),
    profile: profileFile ? platform.sha256Hex(profileFile.bytes) : null,
    task: taskFrom === undefined ? null : taskIn(taskFrom, profileFile),
  };
}

/** Nothing without --notary. */
export function readNotaryFlags(flags: NotaryFlags, allowlist: readonly Endpoint[]): NotarySettings | undefined {
  const { notary, notaryKey, rubric, taskFrom, profile } = flags;
  if (notary === undefined) {
    const given = { '--notary-key': notaryKey, '--rubric': rubric, '--task-from': taskFrom, '--profile': profile };
    const [stray] = Object.entries(given).find(([, value]) => value !== undefined) ?? [];
    if (stray) throw usageError(`${stray} needs --notary`, 'Add --notary, or leave it out.');
    return undefined;
  }
  if (notaryKey === undefined)
    throw usageError('--notary needs --notary-key', "Give the notary's public key, NAME.pub.");
  return {
    url: parseAddress(notary),
    publicKey: loadPublicKey(notaryKey, '--notary-key'),
    token: requireToken(),
    plan: planOf(flags, allowlist),
  };
}
