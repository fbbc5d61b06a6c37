/** What a name says of its value, and so how much benefit of the doubt a difference in that value gets. */
export type Sense =
  /** A version or a date of withdrawal: every character counts. */
  | 'verbatim'
  /** A price, limit, code or enum: only an unmistakable id is noise. */
  | 'fact'
  /** A cursor, etag or trace: it means nothing to a reader, whatever its shape. */
  | 'opaque'
  | 'id'
  /** A thing that is often referred to by its number, such as an order. */
  | 'thing'
  | 'time'
  /** The part of a time that is below a second, kept in a member of its own. */
  | 'fraction'
  /** Either a term that was set, or how long something took. */
  | 'duration'
  | 'latency'
  | 'counter'
  /** A time to live: a setting, though often reported with a moment already gone. */
  | 'lifetime'
  | 'address'
  | 'plain';

type Test = (word: string | undefined) => boolean;

function oneOf(list: string): Test {
  const words = new Set(list.split(/\s+/));
  return (word = '') => words.has(word);
}

/** Takes plurals too. Nouns that name ids do not, since `tokens` and `users` are counts. */
function anyOf(list: string): Test {
  const test = oneOf(list);
  return (word = '') => test(word) || (word.endsWith('s') && test(word.slice(0, -1)));
}

const isVersion = anyOf('version ver apiversion v sunset deprecation deprecated eol');
const isEdition = anyOf('release api compatibility schema spec effective');
const isMoney = anyOf(`price pricing tariff amount cost fee balance credit cent tax discount subtotal fund budget spend
  usd eur wei`);
const isSetting = anyOf(`limit quota max maximum min minimum cap timeout interval window delay threshold capacity
  allowance retention backoff debounce period deadline grace cooldown`);
const isQuantity = anyOf('total count size byte quantity qty length rate percent port page offset storage memory');
const isEnum =
  anyOf(`code status state type kind error err errno reason plan tier level model region zone currency country
  locale language role scope category mode method sku flag feature algorithm alg cipher revision release api schema chain`);
const isId =
  oneOf(`id ids pk uid uuid guid ulid ksuid cuid oid sid gid pid xid txid identifier token key secret ref reference
  hash digest checksum sha md fingerprint signature sig seq sequence serial salt challenge jti kid otp marker next`);
const isFragment = anyOf('prefix suffix hint preview last');
const isOpaque = oneOf('cursor etag nonce traceparent tracestate trace ray baggage csrf xsrf continuation');
const isCall = anyOf('request req correlation trace span idempotency page next continuation sync csrf xsrf');
const isThing = oneOf(`order invoice ticket job task request user account customer transaction txn receipt case
  session process event record item object message project run issue booking shipment owner parent number confirmation
  reservation tracking`);
const isOneTime = anyOf('confirmation verification invite referral device user auth authorization claim tracking');
const isTime = anyOf(`at on date datetime timestamp ts epoch created updated modified expires expiry expiration expire
  issued started finished completed since until now today day start end iat exp nbf seen`);
const isLatency = anyOf('latency elapsed took runtime rtt timing timer uptime dur ttfb');
const isWork = anyOf(`response processing process server service query execution exec request total upstream render cpu
  wall db search queue load connect transfer compute`);
const isSubsecond = anyOf('ms msec milli millisecond micro microsecond ns nano nanosecond');
const isUnit = anyOf('s sec second utc gmt iso unix str string hex');
const isGauge = anyOf('remaining reset used left consumed r t');
const isRateLimit = anyOf('ratelimit rate limit quota throttle request call ttl second retry');
const isAddress = anyOf('ip forwarded addr origin');

/** What a price list may charge for, as in `pricing.request`. */
const isPriced = (word: string | undefined) => isThing(word) || isWork(word) || word === 'token';
const isFact = (word: string | undefined) => isMoney(word) || isSetting(word) || isQuantity(word) || isEnum(word);

/** The words of a name in any convention: `X-Request-ID`, `requestId`, `request_id` and `requestid` are alike. */
function wordsOf(name: string): string[] {
  const spaced = name.slice(-80).replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, ' ');
  return (
    spaced
      .toLowerCase()
      .replace(/(?<![a-z])v\d+/g, '')
      .match(/[a-z]+/g) ?? []
  ).flatMap((word) => {
    const stem = word.replace(/id$/, '');
    return stem !== word && (isThing(stem) || isCall(stem)) ? [stem, 'id'] : word === 'x' ? [] : word;
  });
}

/** Whether a name is for the state of a rate limit, as opposed to the limit itself or a sum of money. */
function countsDown(words: readonly string[], context: readonly string[]): boolean {
  const [name, all] = [words.join(' '), [...context, ...words]];
  if (all.some(isMoney) || /\b(?:max|interval|window|period)/.test(name)) return false;
  if (/^(?:remaining|reset|used)$|\bretry (?:after|in)\b/.test(name)) return true;
  return (words.some(isGauge) && all.some(isRateLimit)) || /rate ?limit (?:count|current|usage)$/.test(all.join(' '));
}

/** English puts the noun last: `price_id` is an id, and `id_price` a price. */
function readSense(all: readonly string[], context: readonly string[]): Sense {
  const words = all.filter((word, index) => index === 0 || !(isUnit(word) || isSubsecond(word)));
  const head = words.at(-1);
  if (words.includes('per') || (isMoney(context.at(-1)) && isPriced(head))) return 'fact';
  if (words.length === 1 && head?.startsWith('nano')) return 'fraction';
  const qualifier = words.at(-2) ?? context.at(-1);
  const numbered = (head === 'number' || head === 'no' || head === 'num') && isThing(words.at(-2));
  if (isOpaque(head) || (isId(head) && isCall(words.at(-2))) || (head === 'context' && isOpaque(qualifier)))
    return 'opaque';
  if (countsDown(all, context) && head !== 'id') return 'counter';
  if (isId(head) || numbered || (isFragment(head) && isId(qualifier)))
    return isEnum(qualifier) || isVersion(qualifier) ? 'fact' : 'id';
  if (words.some(isVersion)) return 'verbatim';
  if (head === 'date' && isEdition(words.at(-2))) return 'verbatim';
  if (head === 'code' && isOneTime(words.at(-2))) return 'id';
  if (head === 'ttl' || head === 'lifetime' || /\b(?:expires? in|max age)$/.test(words.join(' '))) return 'lifetime';
  if (isTime(head)) return 'time';
  if (words.some(isSetting) || words.some(isMoney)) return 'fact';
  const timed = words.includes('time') || words.includes('duration');
  if (words.some(isLatency) || all.some(isSubsecond) || (timed && words.some(isWork))) return 'latency';
  if (timed && !isFact(head)) return words.length === 1 && head === 'time' ? 'latency' : 'duration';
  if (isFact(head)) return 'fact';
  if (words.some(isAddress)) return 'address';
  return isThing(head) ? 'thing' : 'plain';
}

/** A name that gives no clue takes the meaning of its parent, as in `price.value` and `timings.dns`. */
function inherit(context: readonly string[]): Sense {
  const sense = readSense(context, []);
  if (sense === 'latency' || sense === 'opaque') return sense;
  return sense === 'verbatim' || context.some(isMoney) || context.some(isSetting) ? 'fact' : 'plain';
}

const MOST_REMEMBERED = 4096;
const remembered = new Map<string, Sense>();

export function senseOf(name: string, parent = ''): Sense {
  const key = `${parent.slice(-80)}\0${name.slice(-80)}`;
  let sense = remembered.get(key);
  if (sense) return sense;
  const context = wordsOf(parent);
  sense = readSense(wordsOf(name), context);
  if (sense === 'plain') sense = inherit(context);
  // Extension headers carry the ids of servers and edges, in every home-made form.
  if (sense === 'id' && /^x-.*-id$/.test(name)) sense = 'opaque';
  if (remembered.size === MOST_REMEMBERED) remembered.clear();
  remembered.set(key, sense);
  return sense;
}
