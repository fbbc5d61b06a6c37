import type { Span } from './spans.ts';

/** Every rule but the vendors' shapes, with what it finds. */
const RULES = {
  'named-value': 'a value whose name marks it as a credential',
  password: 'a password',
  'basic-auth': 'HTTP Basic credentials',
  cookie: 'a session cookie',
  'url-password': 'a password or token in a URL',
  'capability-url': 'a link that signs in, claims or posts for whoever holds it',
  jwt: 'a signed JSON Web Token',
  'private-key': 'a private key',
  'wallet-key': "a wallet's private key",
  'seed-phrase': "a wallet's seed phrase",
  'prefixed-token': 'a token whose prefix marks it as secret',
  'known-value': 'a copy of a secret that was named or found elsewhere',
  'operator-masked': 'a value that the transcript shows as masked',
  'partial-key': 'the last characters of a masked key',
  'public-ip': "a public IP address that seems to be the operator's",
  email: 'an email address that looks real',
} as const;

export const RULE_NAMES: readonly string[] = Object.keys(RULES);

/** A `certain` secret is known by its own shape or checksum, or by the operator's word; a `likely` one by its setting. */
export type Tier = 'certain' | 'likely';

const CERTAIN_RULES: readonly string[] = ['jwt', 'private-key', 'wallet-key', 'seed-phrase'];

/** The finding from which a value is known. */
export interface Source {
  readonly file: string;
  readonly rule: string;
  readonly fingerprint: string;
}

/** What a rule found in a layer. */
export interface Hit extends Span {
  readonly rule: string;
  /** What was found, as a noun phrase. It never quotes the evidence. */
  readonly what: string;
  readonly tier: Tier;
  /** Of a copy, unless the operator named its value. */
  readonly copyOf?: Source | undefined;
  /** What to seek in the rest of the run, if that is not just the text of the span. */
  readonly values?: readonly string[];
  /** The bits of work to guess the span, if they differ from those of its values. */
  readonly bits?: number;
}

export type Detector = (text: string) => Hit[];

type Details = Partial<Pick<Hit, 'tier' | 'copyOf' | 'values' | 'bits'>>;

export const hitOf = (rule: keyof typeof RULES, { start, end }: Span, more?: Details): Hit => ({
  rule,
  what: RULES[rule],
  tier: CERTAIN_RULES.includes(rule) ? 'certain' : 'likely',
  start,
  end,
  ...more,
});

/** These rules find a value by its name alone. */
export const isByName = (rule: string): boolean => rule === 'named-value' || rule === 'password' || rule === 'cookie';

/** These are reported, and neither masked nor sought elsewhere. */
export const isWarning = (rule: string): boolean => rule === 'partial-key' || rule === 'public-ip' || rule === 'email';
