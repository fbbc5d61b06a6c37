// A real S3 server, found on PATH and bound to loopback. Its ports are fixed, so only one test file may use it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { after } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { AwsClient } from 'aws4fetch';
import { scratch } from './cli.ts';
import { awsEnv } from './servers.ts';

const FLAGS =
  '-ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none -master.port=29333 -volume.port=28080 -filer.port=28888 -master.volumeSizeLimitMB=64 -volume.max=32 -volume.preStopSeconds=0 -s3 -s3.port=28333 -s3.ip.bind=127.0.0.1 -s3.port.iceberg=0 -s3.config=s3.json';

/** If another program had one of the ports, the tests would talk to it. */
async function requireFreePorts() {
  for (const [port] of FLAGS.matchAll(/(?<=port=)\d{5}/g)) {
    const probe = createServer().listen(Number(port), '127.0.0.1');
    await once(probe, 'listening');
    await once(probe.close(), 'close');
  }
}

/** Gives the variables that reach its one bucket, `verdicts`, which anyone may read. */
export async function startSeaweed() {
  await requireFreePorts();
  const [cwd, env] = [scratch(), awsEnv('http://127.0.0.1:28333')];
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  const credentials = [{ accessKey: accessKeyId, secretKey: secretAccessKey }];
  const identities = [
    { name: 'publisher', credentials, actions: ['Admin', 'Read', 'List', 'Write'] },
    { name: 'anonymous', actions: ['Read'] },
  ];
  writeFileSync(join(cwd, 's3.json'), JSON.stringify({ identities }));
  const weed = spawn('weed', ['server', `-dir=${cwd}`, ...FLAGS.split(' ')], { cwd, stdio: 'ignore' });
  await once(weed, 'spawn');
  const stop = () => weed.kill('SIGKILL');
  process.prependListener('exit', stop);
  after(() => stop() && once(weed, 'exit'));

  const client = new AwsClient({ accessKeyId, secretAccessKey, service: 's3', region: 'us-east-1', retries: 0 });
  const put = (path) => client.fetch(`${env.AWS_ENDPOINT_URL}/${path}`, { method: 'PUT', body: '' }).catch(() => ({}));
  for (const path of ['verdicts', 'verdicts/ready']) {
    for (let tries = 0; !(await put(path)).ok; tries++) {
      assert.ok(tries < 600 && weed.exitCode === null, 'weed did not start');
      await sleep(200);
    }
  }
  return env;
}
