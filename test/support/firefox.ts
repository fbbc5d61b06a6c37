// Debian's Firefox, driven over Marionette: JSON messages on a socket, each after its length and a colon.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { scratch } from './cli.ts';
import { serve } from './servers.ts';

async function* messagesFrom(socket) {
  let held = Buffer.alloc(0);
  for await (const [chunk] of on(socket, 'data', { close: ['close'] })) {
    held = Buffer.concat([held, chunk]);
    for (let colon = held.indexOf(':'); colon > 0; colon = held.indexOf(':')) {
      const end = colon + 1 + Number(held.subarray(0, colon));
      if (end > held.length) break;
      yield JSON.parse(held.subarray(colon + 1, end));
      held = held.subarray(end);
    }
  }
}

/** Gives a function that sends one WebDriver command. All but loopback goes to a proxy that refuses it. */
export async function startFirefox(t) {
  const profile = scratch();
  const proxy = Number(new URL(await serve(t, (_, response) => response.writeHead(403).end())).port);
  const preferences = {
    'marionette.port': 0,
    'network.dns.disabled': true,
    'network.proxy.type': 1,
    'network.proxy.allow_bypass': false,
    'network.proxy.failover_direct': false,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.http_port': proxy,
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.ssl_port': proxy,
  };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  const firefox = spawn('firefox-esr', ['--headless', '--marionette', '--no-remote', '--profile', profile], {
    env: { ...process.env, HOME: profile },
    stdio: 'ignore',
  });
  await once(firefox, 'spawn');
  const ended = once(firefox, 'exit');
  t.after(() => firefox.kill() && ended);

  const portFile = join(profile, 'MarionetteActivePort');
  while (!existsSync(portFile) || readFileSync(portFile).length === 0) {
    assert.equal(firefox.exitCode ?? firefox.signalCode, null, 'Firefox ended before it could be driven');
    await setTimeout(100);
  }
  const socket = connect(Number(readFileSync(portFile)), '127.0.0.1');
  const messages = messagesFrom(socket);
  await messages.next();

  let sent = 0;
  async function command(name, parameters) {
    const message = JSON.stringify([0, ++sent, `WebDriver:${name}`, parameters]);
    socket.write(`${Buffer.byteLength(message)}:${message}`);
    const [, , error, result] = (await messages.next()).value;
    assert.equal(error, null);
    return result?.value;
  }
  await command('NewSession', { timeouts: { implicit: 120_000 } });
  return command;
}
