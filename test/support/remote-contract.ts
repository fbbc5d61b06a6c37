// What every kind of remote must do.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { LIMITS } from '../../schema/limits.ts';
import { readWhole } from '../../store/remote/remote.ts';

const read = (remote, path) => readWhole(remote, path, 'siteFileBytes');
const textAt = async (remote, path) => Buffer.from((await read(remote, path)).bytes).toString();
export const put = (remote, path, text, expected) => remote.write(path, () => [Buffer.from(text)], expected);

/** `open(t)` gives an empty `remote`, and a `writer` to fill it with if it cannot be written itself. */
export function remoteContract(kind, open, { writable = true } = {}) {
  const each = (name, check) =>
    test(`${kind}: ${name}`, async (t) => {
      const { remote, writer = remote } = await open(t);
      await check(remote, writer);
    });

  each('a file that is not there is absent, and so is a folder', async (remote, writer) => {
    await put(writer, 'tile/0/000.p/1', 'x');
    assert.equal(await read(remote, 'checkpoint'), undefined);
    assert.equal(await remote.has('runs/none.car'), false);
    assert.equal(await remote.has('tile/0/000'), false);
    assert.equal(await remote.has('tile/0/000.p/1'), true);
  });

  each('reads what was last written, in however many pieces', async (remote, writer) => {
    const pieces = [randomBytes(700_000), randomBytes(1), randomBytes(500_000)];
    await put(writer, 'runs/a.car', 'earlier');
    assert.equal(await writer.write('runs/a.car', () => pieces), true);
    assert.ok(Buffer.concat(pieces).equals((await read(remote, 'runs/a.car')).bytes));
  });

  each('stops reading at the limit', async (remote, writer) => {
    await put(writer, 'checkpoint', 'x'.repeat(LIMITS.documentBytes + 1));
    await assert.rejects(readWhole(remote, 'checkpoint', 'documentBytes'), { code: 'limit' });
  });

  if (!writable) return;

  each('a conditional write needs the version that is there', async (remote) => {
    assert.equal(await put(remote, 'checkpoint', 'one', null), true);
    assert.equal(await put(remote, 'checkpoint', 'two', null), false);
    const { version } = await read(remote, 'checkpoint');
    assert.equal(await put(remote, 'checkpoint', 'two', version), true);
    assert.equal(await put(remote, 'checkpoint', 'six', version), false);
    assert.equal(await put(remote, 'publishing', 'six', version), false);
    assert.equal(await textAt(remote, 'checkpoint'), 'two');
  });

  each('of several conditional writes at once, one wins', async (remote) => {
    for (const round of ['create', 'replace']) {
      const version = (await read(remote, 'checkpoint'))?.version ?? null;
      const texts = ['a', 'b', 'c', 'd'].map((name) => `${round} ${name}`);
      const won = await Promise.all(texts.map((text) => put(remote, 'checkpoint', text, version)));
      assert.deepEqual(
        texts.filter((_, index) => won[index]),
        [await textAt(remote, 'checkpoint')],
      );
    }
  });

  each('a write whose source fails leaves the file as it was', async (remote) => {
    await put(remote, 'runs/a.car', 'whole');
    function* failing() {
      yield Buffer.from('half');
      throw new Error('the source failed');
    }
    await assert.rejects(remote.write('runs/a.car', failing), /the source failed/);
    assert.equal(await textAt(remote, 'runs/a.car'), 'whole');
  });
}
