// Needs curl and curl-8.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { readPlainSteps } from '../../verifiers/core/steps/plain.ts';
import { scratch } from '../support/cli.ts';
import { BODY, CURLS, LONG, url } from '../support/curl.ts';
import { start } from '../support/recorder.ts';
import { storedFiles } from '../support/steps.ts';

async function step(program, args, path = '/', cwd = scratch(), env = {}) {
  const command = ['step', 'a', '-o', 'run', '--', program, '-q', '--noproxy', '*', '-sS', ...args, url + path];
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : undefined);
  const kept = (extension) => read(`run/01-a.${extension}`);
  const result = await start(command, { cwd, env }).result;
  const files = ['step', 'headers', 'body', 'out', 'err'].filter((extension) => kept(extension) !== undefined);
  const { steps } = readPlainSteps(storedFiles(Object.fromEntries(files.map((one) => [`01-a.${one}`, kept(one)]))));
  return { ...result, read, kept, response: steps[0].response };
}

for (const [name, program] of Object.entries(CURLS)) {
  const curl = (...args) => step(program, ...args);

  describe(name, () => {
    test('status, size and headers are kept, and the output is only what curl gave', async () => {
      const { status, stdout, stderr, kept } = await curl([]);
      assert.deepEqual(
        [status, stdout, stderr, kept('out'), kept('err'), kept('body')],
        [0, BODY, '', BODY, '', undefined],
      );
      assert.match(
        kept('step'),
        /^\$ .* -sS (http:\S+)\n> GET \1\n01-a http=201 time=[\d.]+s size=13 exit=0 at=\S+\n$/,
      );
      assert.match(kept('headers'), /^HTTP\/1.1 201 Created\r\nx-kind: test\r\n/);
    });

    test('the record gives the last request, with no login and no secret that the command does not show', async () => {
      const request = async (...args) => {
        const { response } = await curl(...args);
        return `${response.method} ${response.url.replace(url, '')}`;
      };
      const cwd = scratch();
      writeFileSync(join(cwd, 'data'), 'pin=hidden');
      const env = { PROBESEAL_SECRET_ENV: 'PIN', PIN: 'open-sesame' };
      assert.equal(await request(['-u', 'ada:lovelace', '-d', 'a=1'], '/x?y=1'), 'POST /x?y=1');
      assert.equal(await request(['-L'], '/moved'), 'GET /?from=moved');
      assert.equal(await request(['-G', '-d', '@data'], '/x', cwd), 'GET /x');
      assert.equal(await request([], '/x?pin=open-sesame', scratch(), env), 'GET /x?pin=$PIN');
    });

    test("the user's -o, -D and -w still work", async () => {
      const args = ['-o', 'my é.json', '--create-dirs', '-D', 'new/my.headers', '-w', '%{http_code}\\n'];
      const { stdout, read, kept } = await curl(args);
      assert.deepEqual([stdout, read('my é.json'), kept('body')], ['201\n', BODY, BODY]);
      assert.equal(read('new/my.headers'), kept('headers'));
    });

    test('the body is kept apart from whatever else is on standard output', async () => {
      for (const args of [['-i'], ['-D-'], ['-iL'], ['-D', '/dev/stdout', '-o', '/dev/stdout']]) {
        const { stdout, kept } = await curl([...args, '-w', ' %{http_code}'], args[0] === '-iL' ? '/moved' : '/');
        assert.deepEqual([stdout, kept('body')], [`${kept('headers')}${BODY} 201`, BODY], args.join(' '));
      }
    });

    test('the body is that of the last attempt, decoded, and without trailers', { concurrency: 4 }, async (t) => {
      const cases = [[], ['-i'], ['-D-'], ['-i', '-o', 'file']].flatMap((args) =>
        ['busy', 'busy&gzip', 'trailer', 'busy&gzip&trailer'].map((query) => [args, query]),
      );
      const check = ([args, query], index) =>
        t.test(`${args.join(' ')} ?${query}`, async () => {
          const all = [...args, '--retry', '1', '-w', 'done', ...(query.includes('gzip') ? ['--compressed'] : [])];
          const { response } = await curl(all, `/${index % 3 ? '' : 'long'}?${query}&case=${name}${index}`);
          assert.deepEqual([response.status, response.body.text], [201, index % 3 ? BODY : LONG]);
        });
      await Promise.all(cases.map(check));
    });

    test("no mark of ours reaches the user's --stderr", async () => {
      const { stdout, read, response } = await curl(['--stderr', 'errors']);
      assert.deepEqual([stdout, read('errors'), response.status], [BODY, '', 201]);
      assert.equal((await curl(['--stderr', '-'])).stdout, BODY);
    });

    test('a format is read from its file, and may write to standard error', async () => {
      const cwd = scratch();
      writeFileSync(join(cwd, 'format'), '%{stderr}got\n %{http_code}\n');
      const { stdout, stderr } = await curl(['-w', '@format'], '/', cwd);
      assert.deepEqual([stdout, stderr], [BODY, 'got 201']);
    });

    test('what is printed in place of a body is not taken for one', async () => {
      for (const args of [['-o', '/dev/null', '-w', '%{http_code}'], ['-I'], ['-v', '--stderr', '-']]) {
        const { response } = await curl(args);
        assert.deepEqual([response.status, response.body], [201, undefined], args.join(' '));
      }
    });

    test('a failure keeps its status, and no stale file is taken for its body', async () => {
      const cwd = scratch();
      writeFileSync(join(cwd, 'stale'), 'old');
      const denied = await curl(['-f', '-o', 'stale'], '/denied', cwd);
      assert.deepEqual([denied.status, denied.kept('body')], [22, undefined]);
      assert.match(denied.kept('step'), /http=403 .* exit=22/);
      assert.match((await curl([], '/drop')).kept('step'), /http=000 .* size=0 exit=52/);
    });
  });
}

test("curl 8's --option=value and --out-null work as they do without step", async () => {
  const { stdout, read, kept } = await step(CURLS['curl-8'], ['--write-out= %{http_code}', '--dump-header=mine']);
  assert.deepEqual([stdout, read('mine'), kept('body')], [`${BODY} 201`, kept('headers'), BODY]);
  const discarded = await step(CURLS['curl-8'], ['--out-null', '-w', 'the status was %{http_code}']);
  assert.deepEqual([discarded.status, discarded.stdout, discarded.response.body], [0, 'the status was 201', undefined]);
});

test('steps that start together get a number each', async () => {
  const cwd = scratch();
  const steps = ['a', 'b', 'c', 'd'].map((name) => start(['step', name, '--json', '--', 'true'], { cwd }).result);
  const numbers = (await Promise.all(steps)).map(({ stdout }) => JSON.parse(stdout).label.slice(0, 2));
  assert.equal(new Set(numbers).size, 4);
});
