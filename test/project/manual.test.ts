import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { COMMANDS } from '../../cli/catalogue.ts';
import { LIMITS } from '../../schema/limits.ts';
import { filesUnder } from '../../scripts/files.mjs';
import { cleanEnv, PROJECT, probeseal, scratch, shellIn } from '../support/cli.ts';
import { blocksOf, exampleHome } from '../support/docs.ts';

const read = (path) => readFileSync(join(PROJECT, path), 'utf8');
/** A run's id changes with each version of the secret rules. */
const withoutIds = (text) => text.replace(/bafyrei[a-z2-7]+/g, 'RUN');
const PAGES = ['README.md', ...filesUnder('docs').filter((path) => path.endsWith('.md'))];

test("the README's commands run, and print what it shows", () => {
  const run = shellIn(exampleHome());
  const sessions = blocksOf('README.md', 'sh', 'console').flatMap((block) =>
    block.split(/^(?:\$ )?probeseal /m).slice(1),
  );
  assert.ok(sessions.length >= 6);
  for (const session of sessions) {
    const [command, ...shown] = withoutIds(session).trimEnd().split('\n');
    const { status, stdout, stderr } = run(...command.replace(/ +#.*/, '').split(' '));
    assert.deepEqual([status, stderr], [command.startsWith('diff') ? 1 : 0, ''], command);
    const printed = withoutIds(stdout).split('\n');
    for (const line of shown.filter((line) => line !== '…')) {
      assert.ok(printed.includes(line), `"${command}" does not print: ${line}`);
      printed.splice(0, printed.indexOf(line) + 1);
    }
  }
});

test('the demo catches a forged score and ends with the diff, in a screen for each user', () => {
  const { status, stdout } = spawnSync(process.execPath, [join(PROJECT, 'examples/demo.mjs'), scratch()], {
    env: cleanEnv(),
    encoding: 'utf8',
  });
  assert.equal(status, 0);
  assert.match(stdout, /Bearer \w+…\[redacted\][\s\S]*Verified:[\s\S]*score\.mismatch[\s\S]*blocked → completed/);
  const screens = stdout.split(/^=== /m).map((screen) => screen.split('\n').length);
  assert.ok(screens.length === 4 && Math.max(...screens) <= 48, `${screens}`);
});

test('every link in the manual leads to a file, and to a heading that it has', () => {
  const anchorsOf = (path) =>
    Array.from(read(path).matchAll(/^#+ (.*)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!https?:|\?)([^)# ]*)(?:#([^) ]+))?\)/g))
      .filter(([, link, anchor]) => {
        const path = link ? join(dirname(page), link) : page;
        return !existsSync(join(PROJECT, path)) || (anchor && !anchorsOf(path).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  assert.deepEqual(broken, []);
});

test('the manual names every command with its flags, and every limit', () => {
  const rows = read('docs/commands.md').split('\n');
  for (const [name] of COMMANDS) {
    const synopsis = rows.filter((row) => row.startsWith(`| \`${name} `) || row.startsWith(`| \`${name}\``)).join();
    assert.ok(synopsis, name);
    const help = probeseal([name, '--help']).stdout;
    const usages = Array.from(synopsis.matchAll(/\| `([a-z].*?)` \| [A-Z[]/g), ([, usage]) => usage);
    for (const flag of usages.join().match(/--[a-z][\w-]*/g) ?? [])
      assert.ok(help.includes(flag), `${name} has no ${flag}`);
    for (const [, short, long] of help.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)/gm)) {
      if (!['--help', '--json', '--store'].includes(long))
        assert.ok(synopsis.includes(short ?? long), `${name} ${long}`);
    }
  }
  const limits = read('docs/spec.md') + read('docs/limits.md');
  for (const limit of Object.keys(LIMITS)) assert.ok(limits.includes(`\`${limit}\``), limit);
});
