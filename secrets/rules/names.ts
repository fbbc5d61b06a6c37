import { remembering } from '../memo.ts';
import { DESCRIBING, DISCLOSING, GRANTING, INDEXING, MARKING, NEUTRAL, OWNING, setOf } from './words.ts';

/**
 * What a name says of its value. The less it says, the more the value must show:
 * a `password` may be any word that a person made up, a `code` short, and a `credential` partly random;
 * a `likely` one must be long and random, and a `possible` one needs the text around it to agree.
 */
export type NameKind = 'password' | 'code' | 'credential' | 'likely' | 'possible' | 'cookie';

/** Every name that `kindOf` accepts holds one of these. */
export const KEYWORD =
  /key|token|s(?:ecret|ess|eed|id\b)|p(?:ass|riv|wd|w(?=[=:" ])|at\b|sk|in\b)|auth|c(?:red|ookie|ode)|bearer|mnemonic|jwt|wif|otp/;
export const KEYWORD_CUES =
  'key|token|secret|sess|seed|sid|pass|priv|pwd|pw=|pw:|pw"|pw |pat|psk|pin|auth|cred|cookie|code|bearer|mnemonic|jwt|wif|otp'.split(
    '|',
  );

/** Words that say what a value is, whatever comes before them. */
const HEADS: readonly (readonly [NameKind, ReadonlySet<string>])[] = [
  ['password', setOf('masterauth pass passe passphrase passwd password passwort pw pwd')],
  ['code', setOf('otp passcode pin')],
  ['credential', setOf('authorization bearer cred credential privkey psk secret wif')],
  ['likely', setOf('auth authentication keypair mnemonic pat priv private sessid totp xprv')],
  ['possible', setOf('session sessionid')],
  ['cookie', setOf('cookie')],
];
const GLUED =
  /^(.{2,}?)(key|token|secret|password|passwd|passphrase|pwd|(?<=bind|root|admin|user|db)pw|sessid|sessionid|(?<!by|com|sur|er|es|ti)pass)s?$/;
const GRANTING_END = /(?:api|secret|access|auth|private|master|admin|refresh|session|signing|app)$/;
const MARKING_END = /(?:page|next|csrf|xsrf|sync|continuation|idempotency|public|pub)$/;
const RECOVERY_CODES = setOf('backup recovery rescue scratch emergency');
const ACCESS_CODES = setOf(
  'access activation auth authorization claim device invite login magic oauth reset secret setup',
);
const SECRET_SEEDS = setOf('hd master mfa otp private secret signing totp wallet');

/** The lower-case words of a name in any convention, `secretapikey` and `PGPASSWORD` included. */
export const wordsOf = remembering((name): readonly string[] =>
  (name.match(/[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])|\d+/g) ?? []).flatMap((part) => {
    const word = part.toLowerCase().replace(/^(key|token|secret|password|pass)\d+$/, '$1');
    return GLUED.exec(word)?.slice(1) ?? [word];
  }),
);

function kindOfHead(head: string, qualifiers: readonly string[]): NameKind | undefined {
  const nearest = qualifiers.findLast((word) => !/^v?\d+$/.test(word)) ?? '';
  const granting = GRANTING.has(nearest) || GRANTING_END.test(nearest);
  const any = (words: ReadonlySet<string>) => qualifiers.slice(-2).some((word) => words.has(word));
  switch (head) {
    case 'key':
      if (granting) return 'credential';
      if (nearest === 'pass') return 'possible';
      if (any(INDEXING) || MARKING_END.test(nearest)) return undefined;
      return nearest.length < 2 || nearest === 'ssh' || nearest === 'client' ? 'possible' : 'likely';
    case 'jwt':
    case 'token':
      if (granting) return 'credential';
      if (any(MARKING) || MARKING_END.test(nearest)) return undefined;
      return ['client', 'verification', 'device', 'push'].includes(nearest) ? 'possible' : 'credential';
    case 'code':
      return RECOVERY_CODES.has(nearest) ? 'code' : ACCESS_CODES.has(nearest) ? 'likely' : undefined;
    case 'seed':
      return SECRET_SEEDS.has(nearest) ? 'credential' : 'possible';
    case 'sid':
      return nearest === '' || nearest === 'connect' ? 'possible' : undefined;
    default:
      return HEADS.find(([, words]) => words.has(head))?.[0];
  }
}

const singular = (word: string): string => (/[^s]s$/.test(word) && word !== 'passes' ? word.slice(0, -1) : word);

/** Judges a name by its words: the last that matters says what the value is, and those before it say of what sort. */
export const kindOf = remembering((name): NameKind | undefined => {
  const words = [...wordsOf(name)];
  while (words.length > 1 && (NEUTRAL.has(words.at(-1) ?? '') || /^v?\d+$/.test(words.at(-1) ?? ''))) words.pop();
  if (words.slice(-4, -1).some((word) => DISCLOSING.has(word)) && !words.includes('private')) return undefined;
  const kindAt = (at: number) => kindOfHead(singular(words[at] ?? ''), words.slice(0, Math.max(0, at)));
  const last = words.length - 1;
  if (words[last] === 'id' && /^(?:session|secret)$/.test(words[last - 1] ?? '')) return 'possible';
  const kind = kindAt(last);
  // In a sentence, the word before "key" may be any adjective or verb.
  if (kind === 'likely' && / keys?$/i.test(name)) return 'possible';
  if (kind || /^(?:key|token)s?$/.test(words[last] ?? '')) return kind;
  // As in TOKEN_GITHUB: what follows says only which one.
  const at = words.findLastIndex((word) => /^(?:key|token|secret|password)$/.test(word));
  const trailing = words.slice(at + 1);
  if (
    at < 0 ||
    trailing.length > 2 ||
    trailing.some((word) => DESCRIBING.has(word) || OWNING.has(word) || /\d/.test(word))
  )
    return undefined;
  // But in token_account and keyPolicy, the last word says what the value is.
  if (/\.\w{2,4}$/.test(name)) return undefined;
  if (name !== name.toUpperCase() && !/secret|password|api|access|private/i.test(name)) return undefined;
  return kindAt(at) === 'credential' || kindAt(at) === 'password' ? 'likely' : undefined;
});

/**
 * Whether a name passes for a credential's only because no word in it says otherwise, as `memoKey` and
 * `apiKeyCreator` do. A variable, a header or an option that ends in "key" is a setting, and is not vague.
 */
export function isVagueName(name: string): boolean {
  const words = wordsOf(name).map(singular);
  const at = words.findLastIndex((word) => !NEUTRAL.has(word) && !/^v?\d+$/.test(word));
  const nearest = words[at - 1] ?? '';
  const last = words[at] ?? '';
  if (last !== 'key') return kindOf(name) === 'likely' && !kindOfHead(last, words.slice(0, at));
  const setting = /^[A-Z\d]+_[A-Z\d_]+$|^-|^x-/.test(name) || name.startsWith('X-');
  return nearest !== '' && !setting && !GRANTING.has(nearest) && !GRANTING_END.test(nearest);
}

/** Whether a name says that its value is an id, a digest or some other description. */
export function namesMetadata(name: string): boolean {
  const words = wordsOf(name);
  const last = words.at(-1) ?? '';
  if (/^(?:key|token)$/.test(last)) return kindOf(name) === undefined;
  return DESCRIBING.has(last) || DESCRIBING.has(singular(last)) || words.includes('public');
}
