import { base58btc } from 'multiformats/bases/base58';
import { platform } from '#platform';
import { equalBytes } from '../../schema/bytes.ts';
import { type Hit, hitOf } from '../hit.ts';
import { anyOf, matchAt } from '../patterns.ts';
import { randomCharacters } from '../randomness.ts';

/** Wallet import format. */
const WIF = /[5KLc9][1-9A-HJ-NP-Za-km-z]{50,51}(?![A-Za-z\d])/y;

const SELF_DESCRIBING = anyOf(
  'y',
  // BIP-32, Nostr, Sui, Tezos and Stellar.
  /(?:[xyzt]prv|nsec1|suiprivkey1|edsk)[A-Za-z\d]{50,110}/,
  /S[A-D][A-Z2-7]{54}(?![A-Za-z\d])/,
  /(?<=\bsign\w{0,20}\([\w.]{1,40}, ?["']|(?:Wallet|from_?[kK]ey|ToECDSA|SigningKey)\(["'])(?:0x)?[\da-f]{64}(?=["']\))/,
  // Cardano wraps a key in CBOR.
  /58[248]0(?<=SigningKey[^{}]{0,200}"58[248]0)[\da-f]{64,256}/,
  // A 256-bit word is a hash as often as a key, unless code makes an account of it.
  /0x(?<=(?:accounts["']?\s?[:=]\s{0,4}\[\s{0,40}(?:["']0x[\da-f]{64}["'],\s{0,40}){0,20}|(?:Wallet|Signer|[tT]oAccount|from_?[kK]ey)\(\s{0,40}|wallet[^\n]{0,60} import |\b\w{0,20}(?:PK|pk)\s?=\s?)["']?0x)[\da-fA-F]{64}\b/,
);

function hasChecksum(key: string): boolean {
  const bytes = base58btc.baseDecode(key);
  return equalBytes(platform.sha256(platform.sha256(bytes.subarray(0, -4))).subarray(0, 4), bytes.subarray(-4));
}

/** A wallet's key that needs no name to be known for one. */
export function walletKeyAt(text: string, start: number): Hit | undefined {
  const wif = matchAt(WIF, text, start)?.[0];
  const key = wif && hasChecksum(wif) ? wif : matchAt(SELF_DESCRIBING, text, start)?.[0];
  if (!key || randomCharacters(key) < 32) return undefined;
  // Plain hex is known only by what stands around it.
  const tier = /^(?:0x)?[\da-f]+$/i.test(key) ? 'likely' : 'certain';
  return hitOf('wallet-key', { start, end: start + key.length }, { tier });
}
