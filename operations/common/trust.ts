// Whom the auditor trusts, from the trust file and the single options.

import { dirname } from 'node:path';
import { toUtf8 } from '../../schema/bytes.ts';
import type { Witness } from '../../schema/cosignature.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { LEVELS, type Level } from '../../schema/report.ts';
import { loadPublicKey, readKeyFile } from '../../store/keys.ts';
import { readNamedFile } from '../../store/system/disk.ts';
import {
  isVerifierKey,
  joinTrust,
  readRoots,
  readTrustFile,
  readWitness,
  type Trusted,
} from '../../verifiers/trust-file.ts';

export interface TrustOptions {
  /** A trust file. The lists below add to its lists, and the single values replace its own. */
  readonly trust?: string | undefined;
  /** Public keys, any one of which may have signed. With one, the signature and the log are required. */
  readonly keys?: readonly string[] | undefined;
  /** The name that the publisher's log must have. */
  readonly origin?: string | undefined;
  /** Notaries' public keys. */
  readonly notaries?: readonly string[] | undefined;
  /** Witnesses' verifier keys, or files that hold their keys. */
  readonly witnesses?: readonly string[] | undefined;
  /** How many of the witnesses must have cosigned. The default is all. */
  readonly quorum?: number | undefined;
  /** Root certificates of timestamp authorities. With one, a timestamp is required. */
  readonly tsaRoots?: readonly string[] | undefined;
  /** A lower level makes the outcome `incomplete`. */
  readonly require?: Level | undefined;
}

function loadTrustFile(path: string): Trusted {
  const open = (named: string) => readKeyFile(named, `an item of ${path}`, dirname(path));
  return readTrustFile(readNamedFile(path), open);
}

/** The same flag takes a URL where a run is recorded or signed. */
function refuseUrl(given: string, party: 'witness' | 'notary', hint: string): void {
  if (!/^https?:\/\//i.test(given)) return;
  throw new ProbesealError('usage', `an audit is offline, so --${party} takes the ${party}'s key and not its URL`, {
    hint,
  });
}

function loadNotary(given: string): Uint8Array {
  refuseUrl(given, 'notary', 'Give the public key that the notary publishes, NAME.pub.');
  return loadPublicKey(given, '--notary');
}

function loadWitness(given: string): Witness {
  refuseUrl(
    given,
    'witness',
    'Give the verifier key that the witness publishes, NAME+ID+BASE64, or a file that holds it.',
  );
  return readWitness(
    isVerifierKey(given) ? { path: '--witness', bytes: toUtf8(given) } : readKeyFile(given, '--witness'),
  );
}

export function loadTrust(options: TrustOptions): Trusted {
  const { trust, keys, origin, notaries, witnesses, quorum, tsaRoots, require: level } = options;
  // A list that came out empty by mistake must not let a run verify without the proof that was meant.
  for (const [name, list] of Object.entries({ keys, notaries, witnesses, tsaRoots })) {
    if (list?.length !== 0) continue;
    throw new ProbesealError('usage', `the list of ${name} is empty`, {
      hint: `Give at least one, or leave \`${name}\` out to audit without.`,
    });
  }
  if (level !== undefined && !LEVELS.includes(level)) {
    throw new ProbesealError('usage', `"${level}" is not a level`, { hint: `Require one of ${LEVELS.join(', ')}.` });
  }
  return joinTrust([
    trust === undefined ? {} : loadTrustFile(trust),
    {
      keys: keys?.map((path) => loadPublicKey(path)),
      origin,
      notaries: notaries?.map(loadNotary),
      witnesses: witnesses?.map(loadWitness),
      quorum,
      tsaRoots: tsaRoots?.flatMap((path) => readRoots(readNamedFile(path))),
      require: level,
    },
  ]);
}
