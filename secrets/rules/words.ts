/** The vocabulary by which names are judged. */

export const setOf = (words: string): ReadonlySet<string> => new Set(words.match(/\S+/g));

/** Before "key" or "token", these say that it opens something. */
export const GRANTING = setOf(`
  access account admin api app application auth authentication authorization bearer bot claim consumer deploy
  deployment developer enc encryption hmac identity ingest ingestion integration invite invitation jwt licence license
  live login magic management master oauth personal preshared priv private recovery refresh registration reset root
  runner secret security server service session shared sign signer signing subscription sudo unseal vault wallet
  webhook write`);

/** Before a credential's name, these say that the value is meant to be seen, or only stands for the credential. */
export const DISCLOSING = setOf(
  'anon checksum encrypted has hashed is kms pub public publishable sealed sha256 wrapped',
);

/** Before "key", these say that it finds or labels something. */
export const INDEXING = setOf(`
  aggregation answer asset attribute blob bucket build business cache caching captcha channel column composite config
  content correlation customer data dedup dedupe deduplication dictionary dkim dns doc document end entity entry
  evaluated event experiment external feature field file filter flag foreign gpg pgp group grouping hash host hot i18n
  idempotence idempotency idempotent image index issue item job kms label last locale lock lookup map marker media
  message meta metric mon natural next node object order page parent partition path peer project property query
  queue range record recaptcha redis ref reference request resource route routing row s3 schema search shard site slot
  sort start state storage surrogate tag task thread trace transaction translation tur unique upload verification
  verify verifying version socket websocket`);

/** Before "token", these say that it marks a place, names an asset or guards a form. */
export const MARKING = setOf(`
  after antiforgery authenticity base batch before bookmark bos buy cached cancel cancellation captcha card challenge change
  checkpoint collateral completion concurrency consistency continuation continue correlation csrf cursor dedup dedupe
  deduplication delta design eos erc fee fencing form forward backward from gas governance idempotence idempotency input
  history iterator lease position revision end etag lock lp marker max method native next nft offset output pad page pagination paging pay payment prev
  previous prompt query quote reasoning request resume resumption reward scroll search sell sequence skip snapshot
  source stable start starting ending last more result results poll stream seek stop sync total trace tracking underlying version watch wrapped xsrf`);

/** After a credential's name, these say that the value describes it. */
export const DESCRIBING = setOf(`
  accessor alert attempt audience creator lease metadata store address addr age alg algorithm alias amount arn at balance by challenge checksum cid class code commit contract count
  created crt csv date decimals description digest dir docs domain email enabled endpoint env err error etag exp
  expiration expired expires expiry field file filename fingerprint format guid hash hashed headers help hint holder host
  html id identifier ids in index info issued issuer js json jti kid kind label last last4 len length limit link location
  log masked md md5 message method methods mint mode name names nonce number out owner pair path policy prefix preview
  program provider pub public ref reference region request required revision role rotated salt schema scope scopes
  serial set sha sha1 sha256 sha512 sid sig signature size slug source state status subject suffix symbol tag thumbprint time
  timestamp title trace transaction ts ttl tx txid txt type uid updated uri url usage used user username uuid valid var
  version yaml yml`);

/** After a credential's name, these change nothing. */
export const NEUTRAL = setOf(`
  b64 base base64 bytes clear current data dev encoded full header hex ident live material new old pem plain plaintext
  previous primary prod production raw sandbox secondary staging str string test text v val value`);

/** Under a credential's name, these hold the credential itself. */
export const CARRYING = setOf(`
  access array b64 base64 cleartext content current data full hex live material new payload plain plaintext previous
  primary raw refresh secondary string test text val value values`);

/** In a sentence, these say whose the next value is. */
export const OWNING = setOf(`
  account app build by client customer deployment for from job of on org organisation organization project run service
  session team tenant user workspace`);
