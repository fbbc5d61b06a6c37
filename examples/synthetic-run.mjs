// Builds synthetic probe runs of a made-up service, for the demo, the tests and the benchmarks.
// Each run is honest, and its raw files hold a made-up key, cookie and claim URL, as those of a real probe do.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { because, docsSteps } from './citations.mjs';
import { createRandom } from './random.mjs';

export const sha256 = (data) => createHash('sha256').update(data).digest('hex');

export const RUBRIC = JSON.parse(readFileSync(new URL('../rubric/shipped/example.json', import.meta.url), 'utf8'));

const snake = (...parts) => parts.join('_');
const lines = (...rows) => `${rows.join('\n')}\n`;
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const compact = (value) => JSON.stringify(value);

/** The facts of a walled run. */
export const BLOCKED = {
  slug: 'quillbase',
  day: 0,
  pages: 0,
  rubric: RUBRIC,
  verdict: 'blocked',
  blocker: 'sms',
  rungs: { access: 0, payment: 20, interface: 20, completion: 8, docs: 10 },
  bonuses: ['permissive-tos'],
  sandbox: true,
  price: '11.08',
  apiVersion: '3.18',
  balanceStatus: 403,
  refused: ['telemetry'],
};

/** The facts of the same target once the wall is gone. */
export const COMPLETED = {
  ...BLOCKED,
  verdict: 'completed',
  blocker: null,
  rungs: { ...BLOCKED.rungs, access: 25, completion: 20 },
  sandbox: false,
};

const iso = (ms) => `${new Date(ms).toISOString().slice(0, 19)}Z`;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const fence = (text, language = '') => `\`\`\`${language}\n${text.trimEnd()}\n\`\`\``;

function score({ rubric, verdict, rungs, bonuses }) {
  const raw = sum(Object.values(rungs)) + sum(bonuses.map((id) => rubric.bonuses[id]?.points ?? 0));
  return Math.min(raw, rubric.max, rubric.verdicts[verdict]?.cap ?? rubric.max);
}

function listPage(g, page) {
  const length = 10 + ((page * 73) % 260);
  const hex = g.bytes(length * 29).toString('hex');
  const item = (_, row) => ({
    id: snake('nb', hex.slice(row * 58, row * 58 + 18)),
    object: 'notebook',
    title: `Field notes ${page}.${row}`,
    status: 'ACTIVE',
    revision: hex.slice(row * 58 + 18, row * 58 + 58),
    words: 200 + row,
    tags: ['probe', 'draft'],
    summary: 'Observations on the upper valley, with sketches of the old mill.',
  });
  return compact({ object: 'list', has_more: true, data: Array.from({ length }, item) });
}

function buildSteps(g, facts, secrets, up) {
  const { sandbox, slug } = facts;
  const notebook = snake('nb', g.alnum(14));
  const created = compact({
    status: 'SUCCESS',
    id: notebook,
    cost: 1108,
    balance: 98892,
    requestId: g.uuid(),
    sandbox,
  });
  const mint = (key, claim) => ({
    status: 'SUCCESS',
    api_key: key,
    claim_url: `https://${slug}.test/claim/${claim}`,
    sandbox,
  });
  const trace = lines(
    '> POST /v3/ping HTTP/2',
    `> Host: api.${slug}.test`,
    `> Authorization: Bearer ${secrets.key}`,
    '>',
    '< HTTP/2 200',
  );
  const balance =
    facts.balanceStatus === 200
      ? { status: 'SUCCESS', balance: 98892 }
      : { status: 'ERROR', message: 'Claim the sandbox first.' };
  const steps = [
    {
      label: '01-apikey-request',
      call: 'POST /v3/apikey/request',
      body: compact(mint(secrets.key, secrets.claim)),
      shown: json(mint('qb_sec_…[redacted]', '…[redacted]')),
      header: `set-cookie: qb_session=${secrets.cookie}; path=/; secure; HttpOnly`,
    },
    {
      label: '02-ping',
      call: 'POST /v3/ping',
      body: compact({ status: 'SUCCESS', credentialsValid: true, requestId: g.uuid() }),
      trace,
    },
    {
      label: '03-check',
      call: 'GET /v3/pricing',
      body: compact({ status: 'SUCCESS', price: facts.price, requestId: g.uuid() }),
    },
    { label: '04-create', call: 'POST /v3/notebooks', body: created },
    {
      label: '04b-create-replay',
      call: '(same request, same Idempotency-Key)',
      body: created,
      shown: '(body byte-identical to 04-create)',
    },
    {
      label: '05-get',
      call: `GET /v3/notebooks/${notebook}`,
      body: compact({
        status: 'SUCCESS',
        notebook: { id: notebook, status: 'ACTIVE', createdAt: iso(up + 9000) },
        sandbox,
      }),
    },
    { label: '06-balance', call: 'GET /v3/balance', status: facts.balanceStatus, body: compact(balance) },
    ...(facts.cites ? docsSteps(facts) : []),
    ...Array.from({ length: facts.pages }, (_, page) => ({
      label: `${String((facts.cites ? 9 : 7) + page).padStart(2, '0')}-page${page + 1}`,
      call: `GET /v3/notebooks?page=${page + 1}`,
      body: listPage(g, page + 1),
      shown: '{"object":"list","has_more":true,…}',
    })),
  ];
  return steps.map((step, index) => ({
    status: 200,
    at: up + 2000 + index * 2000 + g.int(200),
    ms: 300 + g.int(250),
    ...step,
  }));
}

function proxyLog(facts, steps, up) {
  const line = (level, ms, message) => {
    const [, day, month, , time] = new Date(ms).toUTCString().split(' ');
    return `${level.padEnd(9)} ${month} ${day} ${time}.${String(ms % 1000).padStart(3, '0')} [11]: ${message}`;
  };
  const request = (ms, host) => [
    line('CONNECT', ms, 'Connect (file descriptor 5): 172.22.0.3'),
    line('CONNECT', ms + 1, `Request (file descriptor 5): CONNECT ${host}:443 HTTP/1.1`),
  ];
  const api = `api.${facts.slug}.test`;
  return lines(
    line('NOTICE', up + 400, 'Initializing tinyproxy ...'),
    ...facts.refused
      .map((name) => `${name}.${facts.slug}.test`)
      .flatMap((host, index) => [
        ...request(up + 1000 + index * 10, host),
        line('NOTICE', up + 1002 + index * 10, `Proxying refused on filtered domain "${host}"`),
      ]),
    ...steps.flatMap(({ at }) => [
      ...request(at, api),
      line('CONNECT', at + 60, `Established connection to host "${api}" using file descriptor 6.`),
    ]),
  );
}

function transcript(facts, steps, log, { up, down, rubricPath, rubricHash }) {
  const { slug, verdict } = facts;
  const stepSection = ({ label, call, status, ms, body, shown }, index) => [
    `## ${index + 1}. Step ${label}`,
    fence(
      `$ ${call}\n${label} http=${status} time=${(ms / 1000).toFixed(6)}s size=${Buffer.byteLength(body)}\n${shown ?? body}`,
    ),
  ];
  const bonusLine = (id) => `Bonus \`${id}\`: ${facts.bonuses.includes(id) ? 'awarded' : 'withheld'}.`;
  const rungRow = ([name, points]) =>
    `| ${name} | ${points} | ${facts.rubric.dimensions[name]?.rungs.find((rung) => rung.points === points)?.label ?? 'See above'}. |`;
  const blocks = [
    `# Probe transcript — ${slug} (e2e, synthetic)`,
    lines(
      '| | |',
      '|---|---|',
      `| Entry | \`entries/${slug}.yaml\` |`,
      `| Target | https://${slug}.test · API \`https://api.${slug}.test/v3\` |`,
      '| Mode | `e2e` after `gate` |',
      `| Probe id | \`${slug}-e2e\` |`,
      `| Rubric | \`${rubricPath}\` sha256 \`${rubricHash}\` |`,
      `| Date | ${iso(up).slice(0, 10)} |`,
      `| Sandbox up | ${iso(up)} |`,
      `| Sandbox down | ${iso(down)} |`,
      `| Wall clock | ${(down - up) / 1000} s (epoch ${up / 1000} → ${down / 1000}) |`,
      '| Real money spent | $0.00 |',
      '| Human interventions | 0 |',
      `| Verdict | \`${verdict}\` |`,
      '| Secrets carried in | none. `PROBE_SPEND_CAP_USD=0` |',
    ).trimEnd(),
    `Allowlist: \`api.${slug}.test\`.`,
    '## 0. Reference task',
    '> Starting from nothing, obtain a key and create a live notebook.',
    ...steps.flatMap(stepSection),
    ...(facts.blocker
      ? [`## ${steps.length + 1}. The wall`, `Production needs a person; blocker \`kind: ${facts.blocker}\`.`]
      : []),
    `## ${steps.length + 2}. Egress log (verbatim, proxy sidecar)`,
    fence(log),
    ...(facts.refused.length === 0 ? ['**Zero blocked attempts.**'] : []),
    `## ${steps.length + 3}. Scoring rationale (dimension vector, not a score)`,
    lines('| dimension | rung | why |', '|---|---|---|', ...Object.entries(facts.rungs).map(rungRow)).trimEnd(),
    ...Object.keys(facts.rubric.bonuses).map(bonusLine),
    `Verdict \`${verdict}\`.`,
  ];
  return `${blocks.join('\n\n')}\n`;
}

function entry(facts, { up, rubricPath, rubricHash }, transcriptHash) {
  const { slug } = facts;
  return lines(
    `slug: ${slug}`,
    `target: https://${slug}.test`,
    'reference_task: Starting from nothing, obtain a key and create a live notebook.',
    `probe: { id: ${slug}-e2e, mode: e2e, date: ${iso(up).slice(0, 10)} }`,
    `rubric: { path: ${rubricPath}, sha256: "${rubricHash}" }`,
    `transcript: { sha256: "${transcriptHash}" }`,
    `verdict: ${facts.verdict}`,
    ...(facts.blocker ? [`blocker: { kind: ${facts.blocker} }`] : []),
    'dimensions:',
    ...Object.entries(facts.rungs).map(([name, points]) => `  ${name}: ${points}`),
    `bonuses: [${facts.bonuses.join(', ')}]`,
    'findings: []',
    `score: ${score(facts)}`,
    `egress: { allowlist: [api.${slug}.test], blocked_hosts: ${facts.refused.length} }`,
    'pass_when:',
    '  - { step: 05-get, path: /notebook/status, equals: ACTIVE }',
    '  - { step: 05-get, path: /sandbox, equals: false }',
    ...(facts.cites ? because(facts) : []),
  );
}

/** Returns one run as `files` (path to text) and the `secrets` that its raw files hold. */
export function buildRun(seed, facts = BLOCKED) {
  const g = createRandom(`run:${seed}`);
  const secrets = { key: snake('qb', 'sec', g.alnum(32)), cookie: g.lower(26), claim: g.alnum(40) };
  const up = Date.UTC(2026, 8, 5 + facts.day, 13, g.int(50), g.int(60));
  const steps = buildSteps(g, facts, secrets, up);
  const rubric = json(facts.rubric);
  const frame = {
    up,
    down: up + (steps.length * 2 + 5) * 1000,
    rubricPath: `rubric/v${facts.rubric.version}.json`,
    rubricHash: sha256(rubric),
  };
  const log = proxyLog(facts, steps, up);
  const files = {
    'transcript.md': transcript(facts, steps, log, frame),
    [frame.rubricPath]: rubric,
    'egress.log': log,
  };
  files[`entries/${facts.slug}.yaml`] = entry(facts, frame, sha256(files['transcript.md']));
  for (const { label, status, at, body, header, trace, type = 'application/json' } of steps) {
    files[`${label}.${type.split('/')[1]}`] = body;
    files[`${label}.headers`] = [
      'HTTP/1.0 200 Connection established',
      '',
      `HTTP/2 ${status} `,
      `date: ${new Date(at + 200).toUTCString()}`,
      `content-type: ${type}`,
      `x-request-id: ${g.uuid()}`,
      `x-api-version: ${facts.apiVersion}`,
      ...(header ? [header] : []),
      '',
      '',
    ].join('\r\n');
    if (trace) files[`${label}.err`] = trace;
  }
  return { files, secrets };
}

export function writeRun(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}
