// Sections 6, 7 and 10: exchanges, conditions and levels.
import { API, captureFiles, curlStep } from '../../support/captures.ts';
import { seal } from './bundle.ts';
import { ACTIVE, BECAUSE, BLOCKED, CAPTURES, DOCS, FREE, ORDER, RUBRIC, run, STEPS } from './runs.ts';

const [TRUE, FALSE, UNCHECKED] = [
  'verified stated',
  'failed basis.condition-false',
  'incomplete basis.condition-unchecked',
];
const withEntry = (entry, more = {}, sealing = {}) => ({ run: seal(run({ entry, ...more }), sealing) });
const task = (...conditions) => withEntry({ pass_when: conditions });

/** A run whose `docs` rung cites one condition, by default on a third step, which has these files. */
const citing = (condition, files = {}, sealing = {}) =>
  withEntry({ because: { docs: [{ ...(!condition.url && { step: '03-try' }), ...condition }] } }, { files }, sealing);
const onBody = (body, condition, words) =>
  citing(condition, { '03-try.json': body }, { masked: { '03-try.json': words } });
const onStep = (step, condition) => citing(condition, curlStep('03-try', step));
const onCaptures = (exchanges, condition) => citing(condition, captureFiles(exchanges));
const cited = (entry = {}, more = {}, trust = {}) => ({ ...withEntry({ because: BECAUSE, ...entry }, more), trust });

const MASKED = [
  '{"key":"ab…[redacted]","count":0,"note":"use ab…[redacted] wisely, and often"}',
  ['ab…[redacted]', '0'],
];
const onMasked = (condition) => onBody(MASKED[0], condition, MASKED[1]);
const inFormat1 = (condition) =>
  withEntry(
    { pass_when: [{ step: '03-try', ...condition }, ACTIVE] },
    { files: { '03-try.json': MASKED[0] } },
    { format: 1 },
  );
const requiring = (requires) => ({ ...RUBRIC, bonuses: { 'open-sdk': { points: 3, requires } } });
const DENIED = { ...STEPS, ...curlStep('01-order', { ...ORDER, status: 403 }) };

export default {
  'task-false': ['failed task.condition-false', task({ ...ACTIVE, equals: 'shipped' })],
  'task-untested': ['incomplete task.condition-unchecked', task({ ...ACTIVE, step: '09-gone' })],
  'task-unstated': ['incomplete', withEntry({ pass_when: undefined })],
  'task-only-negative': ['incomplete task.weak', task({ step: 1, path: '/error', exists: false })],
  'task-in-gate-mode': ['incomplete task.weak', withEntry({ probe: { mode: 'gate' } })],
  'task-on-an-error': ['incomplete task.weak', withEntry({}, { steps: DENIED })],
  'task-on-a-stated-error': [
    TRUE,
    withEntry({ pass_when: [ACTIVE, { step: 'order', status: 403 }] }, { steps: DENIED }),
  ],
  'task-weak-in-format-1': ['verified stated task.weak', withEntry({ probe: { mode: 'gate' } }, {}, { format: 1 })],
  'task-passed-yet-blocked': [TRUE, withEntry({ ...BLOCKED, pass_when: [ACTIVE] })],
  'task-unknown-key': ['incomplete task.condition-unchecked', task({ ...ACTIVE, note: 'x' })],
  'task-unknown-key-in-format-1': [TRUE, inFormat1({ path: '/count', equals: 0, note: 'x' })],
  'format-1-mask-by-its-look': ['incomplete task.condition-unchecked', inFormat1({ path: '/key', equals: 'abcdef' })],
  'format-1-mask-differs': [TRUE, inFormat1({ path: '/key', not_equals: '' })],

  'grammar-step-and-url': [UNCHECKED, citing({ ...ACTIVE, url: `${API}/docs` })],
  'grammar-path-with-no-test': [UNCHECKED, citing({ step: 1, path: '/state', status: 200 })],
  'grammar-short-quote': [UNCHECKED, citing({ ...FREE, quote: ' at  once ' })],
  'grammar-any-body-passes': [UNCHECKED, citing({ step: 1, contains: '' })],
  'grammar-wrong-type': [UNCHECKED, citing({ step: 1, status: 'OK' })],
  'grammar-key-with-no-value': [UNCHECKED, citing({ step: 1, status: 200, quote: null })],
  'grammar-prose-is-a-remark': [TRUE, withEntry({ because: { docs: 'They are good.' } })],

  'equals-in-any-order': [TRUE, onBody('{"a":{"y":[1e2],"x":null}}', { path: '/a', equals: { x: null, y: [100] } })],
  'equals-keeps-every-digit': [FALSE, onBody('{"id":9007199254740993}', { path: '/id', equals: 9007199254740992 })],
  'equals-keeps-the-type': [FALSE, onBody('{"n":"1"}', { path: '/n', equals: 1 })],
  'equals-plain-text': [TRUE, onBody('pong\n', { equals: 'pong' })],
  'not-equals-of-nothing': [FALSE, onBody('{}', { path: '/n', not_equals: 1 })],
  'contains-an-item': [TRUE, onBody('{"a/b":[{"id":1,"on":true}]}', { path: '/a~1b', contains: { on: true } })],
  'contains-a-key': [TRUE, onBody('{"a":{"on":false}}', { path: '/a', contains: 'on' })],
  'exists-in-plain-text': [UNCHECKED, onBody('pong', { path: '/a', exists: false })],
  'body-repeats-a-key': [UNCHECKED, onBody('{"n":1,"n":2}', { path: '/n', equals: 2 })],
  'body-one-event': [TRUE, onBody('event: done\ndata: {"n":1}\n\n', { path: '/n', equals: 1 })],
  'body-two-events': [UNCHECKED, onBody('data: {"n":1}\n\ndata: {"n":1}\n\n', { path: '/n', equals: 1 })],
  'body-is-binary': [UNCHECKED, onBody('\0\0 some words in a blob', { quote: 'some words in a blob' })],
  'body-is-cut': [UNCHECKED, onStep({ body: 'the first half', exit: 28 }, { quote: 'the second half' })],
  'body-is-cut-after-the-words': [TRUE, onStep({ body: 'the first half', exit: 28 }, { quote: 'the first half' })],

  'quote-across-blocks': [TRUE, citing({ ...FREE, quote: '& free. No phone' })],
  'quote-in-a-script': [FALSE, citing({ ...FREE, quote: 'is ever needed here' })],
  'quote-in-another-case': [FALSE, citing({ ...FREE, quote: 'Issued at once' })],
  'quote-html-by-extension': [
    TRUE,
    citing({ quote: 'one two three' }, { '03-try.html': '<i>one</i>\n two&#32;three' }),
  ],
  'quote-through-escapes': [TRUE, onBody('{"m":"caf\\u00e9 is \\"open\\""}', { quote: 'café is "open"' })],
  'header-as-a-number': [TRUE, citing({ step: 1, header: 'X-Limit', equals: 60 })],
  'header-absent': [FALSE, citing({ step: 1, header: 'retry-after', exists: true })],
  'header-none-stored': [UNCHECKED, onBody('{}', { header: 'retry-after', exists: false })],
  'header-masked': [
    UNCHECKED,
    citing({ step: 1, header: 'x-limit', equals: 60 }, {}, { masked: { '01-order.headers': ['60'] } }),
  ],

  'mask-hides-a-number': [UNCHECKED, onMasked({ path: '/count', equals: 0 })],
  'mask-leaves-existence': [TRUE, onMasked({ path: '/key', exists: true })],
  'mask-leaves-the-rest': [
    TRUE,
    onBody('{"key":"id-ab…[redacted]"}', { path: '/key', contains: 'id-' }, ['ab…[redacted]']),
  ],
  'mask-elsewhere': [FALSE, onMasked({ quote: 'never to be used' })],
  'mask-in-the-quote': [
    UNCHECKED,
    onBody('use ab…[redacted] wisely', { quote: 'use abcdefgh wisely' }, ['ab…[redacted]']),
  ],

  'step-after-a-redirect': [
    TRUE,
    citing(
      { status: 201 },
      { '03-try.hdr': 'HTTP/1.1 200 Connection established\n\nHTTP/2 302\n\nHTTP/2 201\nx: y\n\n' },
    ),
  ],
  'step-exit-status': [
    TRUE,
    citing({ status: 0, contains: 'done' }, { '03-try.step': '$ make\n03-try exit=0\n', '03-try.out': 'done\n' }),
  ],
  'step-status-unknown': [UNCHECKED, onBody('{}', { status: 200 })],
  'step-body-is-not-bare': [UNCHECKED, onBody('HTTP/2 200\n\n{"n":1}', { path: '/n', equals: 1 })],
  'step-has-two-bodies': [
    UNCHECKED,
    citing({ path: '/n', equals: 1 }, { '03-try.json': '{"n":1}', 'retry/03-try.json': '{"n": 1}' }),
  ],
  'step-statuses-disagree': [
    UNCHECKED,
    citing({ status: 200 }, { ...curlStep('03-try', {}), '03-try.headers': 'HTTP/2 500\n\n' }),
  ],
  'step-number-is-ambiguous': [UNCHECKED, citing({ step: 1, status: 200 }, curlStep('01-again', {}))],
  'step-request-is-no-source': [
    FALSE,
    citing({ quote: 'what was asked for' }, { '03-try.json': '{}', '03-try.req.json': 'what was asked for' }),
  ],

  'url-with-a-star': [TRUE, citing({ url: 'HTTPS://*.acme.test/v1/*', status: 200 })],
  'url-star-crosses-no-slash': [UNCHECKED, citing({ url: 'https://*/orders', status: 200 })],
  'url-one-must-pass': [
    TRUE,
    citing({ url: `${API}/docs`, status: 200 }, curlStep('03-try', { path: '/docs?v=2', status: 404 })),
  ],
  'url-all-must-be-negative': [
    FALSE,
    citing(
      { url: `${API}/docs`, header: 'sunset', exists: false },
      curlStep('03-try', { path: '/docs', headers: { sunset: 'soon' } }),
    ),
  ],
  'url-false': [FALSE, citing({ url: `${API}/docs`, status: 404 })],
  'url-false-in-a-partial-view': [UNCHECKED, citing({ url: `${API}/docs`, status: 404 }, { 'traffic.har': '{}' })],
  'url-beside-a-step-with-none': [
    UNCHECKED,
    citing({ url: `${API}/docs`, header: 'sunset', exists: false }, { '03-try.headers': 'HTTP/2 200\n\n' }),
  ],

  'capture-is-a-step-of-its-own': [
    TRUE,
    onCaptures([{ method: 'POST', path: '/v1/keys/42', status: 201 }], { step: '03-post-keys', status: 201 }),
  ],
  'capture-outranks-the-step': [
    FALSE,
    citing({ step: 2, quote: FREE.quote }, captureFiles([{ step: '02-docs', body: 'Keys cost a fortune.' }])),
  ],
  'capture-is-cut': [
    UNCHECKED,
    onCaptures([{ step: '03-try', body: '{"n":1}', kept: { cut: { offset: 7, cause: 'limit' } } }], {
      path: '/n',
      equals: 1,
    }),
  ],
  'capture-has-a-stand-in': [
    UNCHECKED,
    onCaptures([{ step: '03-try', body: '{"k":"stand"}', kept: { substituted: [{ offset: 6, length: 5 }] } }], {
      path: '/k',
      equals: 'stand',
    }),
  ],
  'capture-is-one-of-more': [
    UNCHECKED,
    citing({ status: 200 }, { ...captureFiles([{ step: '03-try' }, {}]), 'capture/0002.json': undefined }),
  ],
  'capture-lacks-its-session': [
    UNCHECKED,
    citing({ status: 200 }, { ...captureFiles([{ step: '03-try' }]), 'capture/session-1.json': undefined }),
  ],

  'because-for-no-judgement': ['incomplete basis.unknown-judgement', withEntry({ because: { charm: [ACTIVE] } })],
  'because-for-a-finding-not-given': [FALSE, withEntry({ because: { outage: { ...ACTIVE, equals: 'down' } } })],
  'because-in-format-1': [
    TRUE,
    withEntry({ because: { ...BECAUSE, docs: [{ ...ACTIVE, equals: 'down' }] } }, {}, { format: 1 }),
  ],
  'requires-false': [FALSE, withEntry({}, { rubric: requiring([{ url: `${API}/docs`, status: 418 }]) })],
  'requires-is-evidence': [
    'verified evidenced',
    cited({ because: { ...BECAUSE, 'open-sdk': undefined } }, { rubric: requiring([FREE]) }),
  ],
  'conditions-file': [
    'verified evidenced',
    withEntry(
      { pass_when: undefined },
      { files: { 'conditions.json': JSON.stringify({ pass_when: [ACTIVE], because: BECAUSE }) } },
    ),
  ],
  'conditions-file-unreadable': [
    'incomplete basis.unreadable',
    withEntry({}, { files: { 'conditions.yaml': 'because: [open\n' } }),
  ],

  evidenced: ['verified evidenced', cited({}, {}, { require: 'evidenced' })],
  'evidenced-but-for-a-bonus': [TRUE, cited({ because: { ...BECAUSE, 'open-sdk': undefined } })],
  'evidenced-and-blocked': ['verified evidenced', cited({ ...BLOCKED, because: { ...BECAUSE, blocker: [FREE] } })],
  'evidenced-but-for-the-blocker': [TRUE, cited(BLOCKED)],
  'evidenced-with-no-files': ['incomplete basis.condition-unchecked', cited({}, { steps: {} })],
  'below-the-required-level': ['incomplete evidenced', cited({}, {}, { require: 'recorded' })],
  recorded: ['verified recorded', cited({}, { files: CAPTURES })],
  'recorded-with-no-labels': ['verified recorded', cited({}, { files: captureFiles([ORDER, DOCS]) })],
  'recorded-in-part': ['verified evidenced', cited({}, { files: captureFiles([{ step: '01-order', ...ORDER }]) })],
  'recorded-from-a-stranger': ['verified evidenced', cited({ target: 'other.test' }, { steps: CAPTURES })],
  'recorded-from-a-listed-host': [
    'verified recorded',
    cited({ target: 'other.test', egress: { allowlist: ['api.acme.test:443'] } }, { steps: CAPTURES }),
  ],

  'task-key-with-no-value': ['incomplete task.condition-unchecked', task({ ...ACTIVE, status: null })],
  'body-in-colour': [TRUE, onBody('\x1b[1m{\x1b[0m"n":1}', { path: '/n', equals: 1 })],
  'path-into-plain-text': [FALSE, onBody('pong', { path: '/n', equals: 1 })],
  'mask-hides-a-key': [UNCHECKED, onBody('{"ab…[redacted]":1}', { path: '/abc', exists: false }, ['ab…[redacted]'])],
  'header-contains-a-number': [TRUE, citing({ step: 1, header: 'x-limit', contains: 6 })],
  'header-folded': [
    TRUE,
    citing(
      { header: 'link', equals: 'a b, c' },
      { '03-try.headers': 'HTTP/2 200\nlink: a\n b\nLink: c\n \nlink: d\n' },
    ),
  ],
  'step-ends-at-the-proxy': [
    TRUE,
    citing({ status: 0 }, { '03-try.headers': 'HTTP/1.1 200 Connection established\n\n' }),
  ],
  'step-errors-hold-a-trace': [
    UNCHECKED,
    citing({ equals: 'pong' }, { '03-try.txt': 'pong', '03-try.err': '< HTTP/2 500\n' }),
  ],
  'capture-is-open': [UNCHECKED, onCaptures([{ step: '03-try', state: 'open' }], { status: 200 })],
  'capture-lost-under-a-url': [UNCHECKED, citing({ url: `${API}/docs`, status: 200 }, { 'capture/0001.json': '{}' })],
  'capture-stand-in-moves-with-a-mask': [
    UNCHECKED,
    citing(
      { path: '/k', equals: 'stand' },
      captureFiles([
        { step: '03-try', body: '{"a":"x","k":"stand"}', kept: { size: 40, substituted: [{ offset: 33, length: 5 }] } },
      ]),
      { masked: { 'capture/0001.response.body': ['x'] } },
    ),
  ],
  'format-1-wrong-type': [
    'incomplete task.condition-unchecked',
    inFormat1({ path: '/count', equals: 0, header: ['unknown key'] }),
  ],
  'mask-in-colour': [UNCHECKED, onBody('\x1b[1m{\x1b[1m"m":1,"n":0}', { path: '/m', equals: 1 }, ['0'])],
};
