// Needs openssl, go and chromium. Timestamps and cosignatures, against programs that share no code with probeseal.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import { audit } from '../../operations/audit.ts';
import { collect } from '../../schema/bytes.ts';
import { decodeTimestamp, encodeTimestamp } from '../../schema/timestamp.ts';
import { openBundleFile } from '../../store/bundle/file.ts';
import { writeBundle } from '../../store/bundle/write.ts';
import { auditExpected, auditShown, openPage } from '../support/browser.ts';
import { BIN, cleanEnv, PROJECT, scratch } from '../support/cli.ts';
import { createPublisher } from '../support/publisher.ts';
import { asBundle, checkOf, ENTRY, edit, honest } from '../support/runs.ts';
import { serve, start } from '../support/servers.ts';
import { startWitness } from '../support/witness.ts';

const dated = (date, seed) => edit(honest(undefined, seed), ENTRY, /date: [\d-]+/, `date: ${date}`);
const { folder, path, store, runs, cli } = await createPublisher(
  dated(new Date().toISOString().slice(0, 10), 1),
  dated('2999-01-01', 2),
);
const { verifierKey, origin } = cli('checkpoint', '--sign', 'publisher.key', '--json').json;

const openssl = (line, input) => execFileSync('openssl', line.split(' '), { cwd: folder, input, stdio: 'pipe' });
const served = (line) =>
  start(process.execPath, [BIN, ...line.split(' ')], { cwd: folder, env: cleanEnv({ PROBESEAL_STORE: store }) });

writeFileSync(
  path('openssl.cnf'),
  `[req]
distinguished_name = name
[name]
[root]
basicConstraints = critical, CA:true
[stamping]
extendedKeyUsage = critical, timeStamping
[server]
extendedKeyUsage = serverAuth
[tsa]
default_tsa = clock
[clock]
serial = serial
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256
accuracy = secs:1
clock_precision_digits = 3
ess_cert_id_alg = sha256
`,
);
const EC = 'ec -pkeyopt ec_paramgen_curve:P-384';
const certify = (name, key, rest) =>
  openssl(
    `req -config openssl.cnf -x509 -noenc -newkey ${key} -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${rest}`,
  );
for (const name of ['root', 'other']) certify(name, EC, '-extensions root -days 2');
for (const [name, key, usage] of [
  ['rsa', 'rsa:2048', 'stamping'],
  ['ecdsa', EC, 'stamping'],
  ['server', EC, 'server'],
]) {
  certify(name, key, `-extensions ${usage} -days 1 -CA root.pem -CAkey root.key`);
}

function reply(signer, query) {
  writeFileSync(path('query.tsq'), query);
  return openssl(`ts -reply -config openssl.cnf -queryfile query.tsq -signer ${signer}.pem -inkey ${signer}.key`);
}

async function timeOf(bundle, root = 'root.pem') {
  const { status, findings } = checkOf(await audit(path(bundle), { tsaRoots: [path(root)] }), 'time');
  return [status, ...findings.map(({ code }) => code)].join(' ');
}

/** The bundle with another response in the place of its first. */
async function restamped(response) {
  const source = openBundleFile(path('run.car'));
  const record = encodeTimestamp({ ...decodeTimestamp(source.attachments.timestamps[0]).value, response });
  writeFileSync(path('restamped.car'), await collect(writeBundle(asBundle(source, { timestamps: [record] }))));
  return 'restamped.car';
}

const OPEN_COSIGNED = `package main

import ("crypto/ed25519"; "encoding/base64"; "encoding/binary"; "fmt"; "os"; "strconv"; "strings"; "golang.org/x/mod/sumdb/note")

type witness []string

func (w witness) Name() string { return w[0] }
func (w witness) KeyHash() uint32 { id, _ := strconv.ParseUint(w[1], 16, 32); return uint32(id) }
func (w witness) Verify(text, signature []byte) bool {
	key, _ := base64.StdEncoding.DecodeString(w[2])
	message := fmt.Sprintf("cosignature/v1\\ntime %d\\n%s", binary.BigEndian.Uint64(signature), text)
	return ed25519.Verify(key[1:], []byte(message), signature[8:])
}

func main() {
	log, _ := note.NewVerifier(os.Args[1])
	for _, path := range os.Args[3:] {
		signed, _ := os.ReadFile(path)
		opened, err := note.Open(signed, note.VerifierList(log, witness(strings.SplitN(os.Args[2], "+", 3))))
		if err != nil { panic(err) }
		fmt.Println(opened.Sigs[0].Name, opened.Sigs[1].Name)
	}
}
`;

test('a checkpoint that OpenSSL stamps and a witness cosigns', async (t) => {
  const tsa = await serve(t, async (request, response) => response.end(reply('rsa', await buffer(request))));
  const witness = await startWitness(t, 'witness.example/1', verifierKey);
  const flags = `--sign publisher.key --tsa ${tsa} --witness ${witness.url} --quorum 1`;
  for (const line of [
    `export ${runs[0]} -o run.car --force`,
    `export ${runs[1]} -o future.car --force`,
    'publish site',
  ]) {
    const { status, stderr } = await served(`${line} ${flags}`);
    assert.equal(status, 0, stderr);
  }
  writeFileSync(path('printed'), (await served(`checkpoint ${flags}`)).stdout);
  cli('checkout', 'run.car', 'out');
  const queryOf = (file) => openssl(`ts -query -sha256 -cert -data ${file}`);

  await t.test("OpenSSL's tokens verify, and it accepts those in a bundle and on a site", async () => {
    assert.equal(await timeOf('run.car'), 'pass');
    assert.equal(await timeOf(await restamped(reply('ecdsa', queryOf('out/timestamp-1.txt')))), 'pass');
    for (const token of ['out/timestamp-1.tsr', 'site/timestamps/2.tsr']) {
      assert.match(
        String(openssl(`ts -verify -in ${token} -data out/timestamp-1.txt -CAfile root.pem`)),
        /Verification: OK/,
      );
    }
  });

  await t.test('each fault has its own finding', async () => {
    assert.equal(await timeOf(await restamped(reply('rsa', queryOf('openssl.cnf')))), 'fail time.imprint');
    assert.equal(await timeOf('run.car', 'other.pem'), 'fail time.untrusted');
    assert.equal(await timeOf('future.car'), 'fail time.postdated');

    // `openssl ts` will not sign without the usage, so its TSTInfo is signed again as plain CMS.
    const info = openssl('cms -verify -noverify -inform DER', openssl('ts -reply -in out/timestamp-1.tsr -token_out'));
    const asToken = '-binary -nodetach -outform DER -econtent_type 1.2.840.113549.1.9.16.1.4';
    writeFileSync(path('server.tst'), openssl(`cms -sign ${asToken} -signer server.pem -inkey server.key`, info));
    assert.equal(await timeOf(await restamped(openssl('ts -reply -token_in -in server.tst'))), 'fail time.usage');
  });

  await t.test('pkijs is loaded only for a bundle that has a token', () => {
    const probe = "process.on('exit', () => console.error(Object.keys(require.cache).join().includes('pkijs')))";
    writeFileSync(path('loaded.cjs'), probe);
    cli('export', runs[0], '-o', 'bare.car', '--no-sign', '--force');
    const loads = (bundle) =>
      spawnSync(process.execPath, ['-r', path('loaded.cjs'), BIN, 'audit', path(bundle)], { encoding: 'utf8' }).stderr;
    assert.deepEqual([loads('bare.car'), loads('run.car')], ['false\n', 'true\n']);
  });

  await t.test('a token verifies after its certificates have expired', async (t) => {
    t.mock.timers.enable({ apis: ['Date'], now: Date.now() + 365 * 86_400_000 });
    assert.equal(await timeOf('run.car'), 'pass');
  });

  await t.test("Go's sumdb/note opens the cosigned checkpoint: printed, checked out and published", () => {
    writeFileSync(path('open.go'), OPEN_COSIGNED);
    const env = cleanEnv({ HOME: scratch(), GO111MODULE: 'off', GOPATH: '/usr/share/gocode', GOFLAGS: '' });
    const files = ['printed', 'out/checkpoint', 'site/checkpoint'];
    const output = execFileSync('go', ['run', 'open.go', verifierKey, witness.key, ...files], { cwd: folder, env });
    assert.equal(String(output), `${origin} ${witness.name}\n`.repeat(3));
  });

  await t.test('one trust file gives one result, in the command and in the page', async (t) => {
    const trust = {
      keys: ['publisher.pub'],
      origin,
      witnesses: [witness.key],
      tsa_roots: [readFileSync(path('root.pem'), 'utf8')],
    };
    writeFileSync(path('trust.json'), JSON.stringify(trust));
    const report = cli('audit', 'run.car', '--trust', 'trust.json', '--json').json;
    assert.match(checkOf(report, 'time').summary, /^dated .*; sealed no later than .*, says rsa; cosigned by 1 of/);
    const single = ['--key', 'publisher.pub', '--origin', origin, '--witness', witness.key, '--tsa-root', 'root.pem'];
    assert.deepEqual(cli('audit', 'run.car', '--json', ...single).json, report);

    const { page, requests, problems } = await openPage(t, join(PROJECT, 'dist/viewer/index.html'));
    await page.setInputFiles('#picker', [path('trust.json'), path('publisher.pub')]);
    await page.setInputFiles('#picker', path('run.car'));
    await page.waitForSelector('.check');
    assert.deepEqual(await auditShown(page), auditExpected(report));
    assert.deepEqual([requests, problems], [[], []]);
  });
});
