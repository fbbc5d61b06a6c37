// Synthetic inputs, and the one peer that comes from npm.
import { execFileSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createRandom } from '../examples/random.mjs';
import { BLOCKED, buildRun, COMPLETED, sha256, writeRun } from '../examples/synthetic-run.mjs';
import { work } from './measure.mjs';

const RUNS_OF_A_TARGET = 10;

/** Writes runs of 35 files and about 330 KB, and returns their folders. Every target has ten runs, whatever the count. */
export function makeRuns(folder, count, first = 0) {
  return Array.from({ length: count }, (_, offset) => {
    const index = first + offset;
    const [target, day] = [Math.floor(index / RUNS_OF_A_TARGET), index % RUNS_OF_A_TARGET];
    const facts = { ...(day % 2 ? COMPLETED : BLOCKED), slug: `target${target}`, day, pages: 8 };
    const path = `${folder}/${index}`;
    if (!existsSync(join(work, path))) writeRun(join(work, path), buildRun(`bench:${index}`, facts).files);
    return path;
  });
}

const random = createRandom('bulk');
const id = (prefix) => `${prefix}_${random.alnum(24)}`;

/** Clean text that is full of what a scanner must look at twice: ids, digests, masks and names such as `lookup_key`. */
const RECORDS = {
  json: () => {
    const price = {
      id: id('price'),
      object: 'price',
      active: true,
      currency: 'usd',
      livemode: false,
      lookup_key: null,
    };
    return JSON.stringify(
      { ...price, product: id('prod'), type: 'one_time', unit_amount: random.int(10000), requestId: random.uuid() },
      null,
      2,
    );
  },
  jsonl: () =>
    JSON.stringify({
      step: random.int(20),
      url: `https://api.example.test/v1/prices/${id('price')}`,
      status: 200,
      sha256: random.hex(64),
      headers: { authorization: '[redacted]', 'content-type': 'application/json' },
      usage: { total_tokens: random.int(4000) },
    }),
  log: () =>
    [
      `CONNECT Sep 05 13:15:40.${random.int(1000)} [11]: Request (file descriptor 5): CONNECT api.example.test:443 HTTP/1.1`,
      `CONNECT Sep 05 13:15:41.${random.int(1000)} [11]: Established connection to host "api.example.test" using file descriptor 6.`,
      `level=debug msg="sandbox: provision succeeded" account_id="${id('acct')}" request=${random.uuid()}`,
    ].join('\n'),
};

function bulkText(layout, bytes) {
  let text = '';
  while (text.length < bytes) text += `${RECORDS[layout]()}\n`;
  return text;
}

/** Writes files of one megabyte each. */
export function makeBulk(folder, megabytes) {
  const layouts = Object.keys(RECORDS);
  const files = Array.from({ length: megabytes }, (_, index) => layouts[index % layouts.length]);
  writeRun(
    join(work, folder),
    Object.fromEntries(files.map((layout, index) => [`${index}.${layout}`, bulkText(layout, 1e6)])),
  );
}

const pairs = (fields) => Object.entries(fields).map(([name, value]) => ({ name, value }));
const SCRIPT = 'function send(e,t){var n=e.token||t.getToken();return fetch("/v1/keys?q="+e.q,{headers:{key:n}})}\n';

/** What a browser loads from a service, as the `content` of a HAR: mostly data, with pages, scripts and images. */
const CONTENTS = [
  () => ({ mimeType: 'application/json', text: bulkText('json', 1500) }),
  () => ({ mimeType: 'application/json', text: bulkText('jsonl', 3000) }),
  () => ({
    mimeType: 'text/html',
    text: `<a class="row" href="/prices?id=${id('price')}&amp;q=a%20b">Price</a>\n`.repeat(30),
  }),
  () => ({ mimeType: 'text/javascript', text: SCRIPT.repeat(40) }),
  () => ({ mimeType: 'image/png', encoding: 'base64', text: random.bytes(3000).toString('base64') }),
];

function harEntry(index, key) {
  const cookies = { _ga: 'GA1.2.726216062.1788615016', theme: 'dark' };
  const headers = {
    accept: '*/*',
    'user-agent': 'Mozilla/5.0 (X11; Linux x86_64)',
    cookie: new URLSearchParams(cookies).toString().replace('&', '; '),
    ...(index % CONTENTS.length === 0 && { authorization: `Bearer ${key}` }),
  };
  return {
    startedDateTime: new Date(Date.UTC(2026, 8, 5) + index).toISOString(),
    request: {
      method: 'GET',
      url: `https://app.example.test/p/${random.uuid()}?from=%2Fhome`,
      headers: pairs(headers),
      cookies: pairs(cookies),
    },
    response: {
      status: 200,
      headers: pairs({ etag: `"${random.hex(32)}"`, 'x-request-id': random.uuid(), 'cache-control': 'private' }),
      content: CONTENTS[index % CONTENTS.length](),
    },
  };
}

/** Writes two runs with one large file each: a HAR in which every fifth request sends a key, and plain JSON. */
export function makeRecordings(megabytes) {
  const key = random.alnum(40);
  const listOf = (itemAt) => {
    const items = [];
    for (let size = 0; size < megabytes * 1e6; size += items.at(-1).length) items.push(itemAt(items.length));
    return `[${items.join(',\n')}]`;
  };
  const entries = listOf((index) => JSON.stringify(harEntry(index, key), null, 2));
  writeRun(join(work, 'har'), { '01-browse.har': `{"log":{"version":"1.2","entries":${entries}}}` });
  writeRun(join(work, 'json'), { '01-prices.json': listOf(RECORDS.json) });
}

/** A usual run, with one more step whose body is large. */
export function makeRunWithBody(folder, megabytes) {
  const body = `[${bulkText('jsonl', megabytes * 1e6)
    .trimEnd()
    .replaceAll('\n', ',\n')}]`;
  writeRun(join(work, folder), { ...buildRun('body').files, '20-export.json': body });
}

/** Two runs with a large list each, in which every id and time is new, and one price. */
export function makeLargePair(folder, megabytes) {
  return [0, 1].map((day) => {
    const items = [];
    for (let size = 0; size < megabytes * 1e6; size += items.at(-1).length + 1) {
      const [created, price] = [new Date(Date.UTC(2026, 8, 5 + day, 13)), items.length === 500 ? 2 + day : 1];
      items.push(JSON.stringify({ id: id('it'), name: `item ${items.length}`, price, created, tags: ['a', 'b'] }));
    }
    const { files } = buildRun(`pair:${day}`, { ...BLOCKED, day });
    return writeRun(join(work, `${folder}-${day}`), { ...files, '20-export.json': `{"data":[${items.join()}]}` });
  });
}

/** A run of one of the targets that `makeHistory` has, and later than all of its runs. */
export const makeSmallRun = (index) =>
  writeRun(
    join(work, `small-${index}`),
    buildRun(`small:${index}`, { ...COMPLETED, slug: 'target0', day: index + 1 }).files,
  );

/** A store, its site and a mirror, under `folder`, with so many runs behind them. */
export function makeHistory(folder, size, key, targets = 100) {
  const script = fileURLToPath(new URL('history.mjs', import.meta.url));
  const args = ['--import', import.meta.resolve('tsx'), script, folder, String(size), key, String(targets)];
  execFileSync(process.execPath, args, { cwd: work, stdio: 'inherit' });
}

/** A run with a capture of 1 GiB that quotes the run's key, so that the large file has to be masked too. */
export function makeLargeRun(folder) {
  const { files, secrets } = buildRun('large');
  const descriptor = openSync(join(writeRun(join(work, folder), files), 'capture.jsonl'), 'w');
  const block = bulkText('jsonl', 2 ** 20);
  for (let index = 0; index < 1024; index++)
    writeSync(descriptor, index === 500 ? `${block}sent ${secrets.key}\n` : block);
  closeSync(descriptor);
}

/**
 * Installs secretlint with its recommended rules, and returns the command that scans a folder. Its time grows faster
 * than the number of files, so it is given them in batches, on every core: one process would take many times longer.
 */
export function secretlint(folder) {
  const home = join(work, 'secretlint');
  const preset = '@secretlint/secretlint-rule-preset-recommend';
  if (!existsSync(home)) {
    mkdirSync(home);
    writeFileSync(join(home, 'rules.json'), JSON.stringify({ rules: [{ id: preset }] }));
    execFileSync('npm', ['install', '--prefix', home, 'secretlint@12', `${preset}@12`], { stdio: 'ignore' });
  }
  const scan = `${home}/node_modules/.bin/secretlint --no-glob --secretlintrc ${home}/rules.json`;
  return ['sh', '-c', `find ${folder} -type f -print0 | xargs -0 -n 300 -P ${availableParallelism()} ${scan}`];
}

/**
 * A run whose transcript quotes a quarter of its evidence: as JSON after step lines, as cited lines of output, and as
 * sentences of pages with no source named, which must be sought in every file.
 */
export function makeQuotedRun(folder, megabytes) {
  const { files } = buildRun('quoted');
  // Words of any letters would now and then spell "pw", and the next word would be taken for a password.
  const sentence = () => `${Array.from({ length: 14 }, () => random.hex(2 + random.int(7))).join(' ')}.`;
  const lines = (make) => Array.from({ length: 120 }, make);
  const forms = [
    (label) => {
      const items = lines(() => ({ ...JSON.parse(RECORDS.jsonl()), headers: { 'content-type': 'application/json' } }));
      return [
        JSON.stringify({ items }),
        `\`\`\`\n${label} http=200\n${JSON.stringify({ items: items.slice(0, 24) }, null, 1)}\n\`\`\``,
      ];
    },
    (label) => {
      const output = lines(() => `level=debug msg="${sentence()}" account_id="${id('acct')}" request=${random.uuid()}`);
      return [
        output.join('\n'),
        `\`\`\`text from=${label}\n${output.filter((_, at) => at % 4 === 0).join('\n')}\n\`\`\``,
      ];
    },
    () => {
      const paragraphs = lines(() => `${sentence()} ${sentence()}`);
      return [
        `<html><p>${paragraphs.join('</p>\n<p>')}</p></html>`,
        `A page:\n\n> ${paragraphs.slice(0, 32).join('\n> ')}`,
      ];
    },
  ];
  const [quotes, evidence] = [[], {}];
  for (let size = 0; size < megabytes * 1e6; ) {
    const label = `${100 + (quotes.length % 900)}-part${quotes.length}`;
    const [body, quote] = forms[quotes.length % forms.length](label);
    evidence[`${label}.body`] = body;
    quotes.push(quote);
    size += body.length;
  }
  const transcript = files['transcript.md'].replace('## 9.', () => `## 8. Parts\n\n${quotes.join('\n\n')}\n\n## 9.`);
  const entry = Object.keys(files).find((path) => path.startsWith('entries/'));
  const pinned = files[entry].replace(sha256(files['transcript.md']), sha256(transcript));
  writeRun(join(work, folder), { ...files, ...evidence, 'transcript.md': transcript, [entry]: pinned });
  return transcript.length / 1e6;
}
