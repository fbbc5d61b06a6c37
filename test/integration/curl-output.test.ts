// Needs curl and curl-8. Whatever curl is told to print into one file, the same answer is read from it.
import assert from 'node:assert/strict';
import { exec } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { BODY, CURLS, LONG, url } from '../support/curl.ts';
import { trafficOf } from '../support/steps.ts';

const TRACES = ['-v', '-sv', '-svv', '-sv --trace-time', '-v -X POST -d a=1', '-svi', '-s --trace - -o /dev/null'];
const FORMS = ['-i', '-si', "-w '01-a http=%{http_code}\\n'", "-sv -w '\\n01-a http=%{http_code}\\n'", ...TRACES];
const ANSWERS = [
  ['/', BODY],
  ['/long', LONG],
  ['/long?sized', LONG],
  ['/moved', BODY, '-L'],
];
const CASES = [
  ...FORMS.flatMap((form) => ANSWERS.map(([path, body, more = '']) => [`${form} ${more}`, path, body])),
  ['-s --trace-ascii - -o /dev/null', '/long', LONG],
  // Its dots could be any characters.
  ['-s --trace-ascii - -o /dev/null', '/', undefined],
  ['-si', '/?trailer', BODY],
  ['-si --retry 1', '/?busy&a', BODY],
  ['-i --retry 1', '/?busy&sized&b', BODY],
  ['-v --retry 1', '/?busy&sized&c', BODY],
];

for (const [name, program] of Object.entries(CURLS)) {
  for (const [form, path, body] of CASES) {
    test(`${name} ${form} ${path}`, async () => {
      const { stdout } = await promisify(exec)(`'${program}' -q --noproxy '*' ${form} '${url}${path}' 2>&1`);
      const { response } = trafficOf({ '01-a.txt': stdout }).steps[0];
      assert.deepEqual([response.status, response.body?.cut ?? false], [201, false]);
      assert.ok(response.body?.text.trim() === body, `the body was read as ${response.body?.text.slice(0, 200)}`);
      if (TRACES.some((trace) => form.startsWith(trace))) assert.ok(response.url.startsWith(`${url}/`));
    });
  }
}
