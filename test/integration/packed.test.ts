// What real programs pack is masked, and opens in them again.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { contentOf } from '../../schema/bytes.ts';
import { maskingOf } from '../../verifiers/redaction/replacements.ts';
import { scratch } from '../support/cli.ts';
import { createRandom, writeRun } from '../support/runs.ts';
import { redactAll } from '../support/secrets.ts';

const g = createRandom('real packers');
const token = g.alnum(32);
const LONG = `${'folder/'.repeat(20)}é.json`;
const FILES = {
  'a.json': `{"api_key":"${token}"}\n`,
  'b.txt': 'plain words\n'.repeat(20_000),
  [LONG]: `saw ${token}\n`,
  empty: '',
};
const NAMES = Object.keys(FILES).join(' ');
const ALL = Object.values(FILES).join('');

const python = (code) => `python3 -c 'import sys, zipfile, tarfile\n${code}'`;
const UNZIP = `unzip -tq out >&2 && unzip -p out | cmp - <(${python('z = zipfile.ZipFile("out")\nfor i in z.infolist(): sys.stdout.buffer.write(z.read(i))')}) && unzip -p out`;
const UNTAR = `tar xOf out | cmp - <(${python('t = tarfile.open("out")\nfor i in t: sys.stdout.buffer.write(t.extractfile(i).read())')}) && tar xOf out`;
const streamed = (method) =>
  `${python(`z = zipfile.ZipFile(sys.stdout.buffer, "w", ${method})\nfor n in sys.argv[1:]:\n  with z.open(n, "w", force_zip64=True) as f: f.write(open(n, "rb").read())\nz.close()`)} ${NAMES} | cat`;

/** A command that packs the files, and one that prints what they hold. */
const PACKERS = {
  zip: [`zip -q in.zip ${NAMES} && cat in.zip`, UNZIP],
  'zip to a pipe': [`zip -q - ${NAMES} | cat`, UNZIP],
  zip64: [`zip -q -fz in.zip ${NAMES} && cat in.zip`, UNZIP],
  "Python's deflated stream": [streamed(8), UNZIP],
  "Python's stored stream": [streamed(0), UNZIP],
  'GNU tar': [`tar c --format=gnu ${NAMES}`, UNTAR],
  'pax tar in gzip': [`tar cz --format=pax ${NAMES}`, UNTAR],
  ustar: [`tar c --format=ustar ${NAMES}`, UNTAR],
  gzip: [`gzip -c ${NAMES}`, 'gzip -dc out'],
  zstd: [`zstd -c ${NAMES}`, 'zstd -dc out'],
  'zstd from a pipe': [`cat ${NAMES} | zstd -19`, 'zstd -dc out'],
};

const shell = (command, cwd) => execFileSync('bash', ['-c', command], { cwd, stdio: 'pipe' });

async function maskedBy(pack) {
  const cwd = writeRun(scratch(), FILES);
  const original = shell(pack, cwd);
  const [file] = await redactAll({ original });
  assert.equal(file.why, undefined);
  const masking = await maskingOf({ ...file.masking, size: file.bytes.length }, [file.bytes]);
  assert.ok(await masking.explains(contentOf(original)));
  writeFileSync(join(cwd, 'out'), file.bytes);
  return { cwd, file };
}

for (const [name, [pack, unpack]] of Object.entries(PACKERS)) {
  test(`${name} opens after masking`, async () => {
    const { cwd, file } = await maskedBy(pack);
    assert.equal(shell(unpack, cwd).toString(), ALL.replaceAll(token, '…[redacted]'));
    assert.deepEqual(file.scan, { findings: [] });
  });
}

test('an encrypted member is copied as it is, and still opens with its password', async () => {
  const { cwd, file } = await maskedBy('zip -q -P open in.zip b.txt && zip -q in.zip a.json && cat in.zip');
  assert.equal(shell('unzip -P open -p out', cwd).toString(), `${FILES['b.txt']}{"api_key":"…[redacted]"}\n`);
  assert.match(file.scan.unscanned, /encrypted/);
});
