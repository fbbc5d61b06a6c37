// Makes a store with a long past, its site and a mirror: `history.mjs FOLDER RUNS KEY TARGETS`, under tsx.
// Archiving and publishing 100,000 runs would take an hour. So one run goes through the real commands, and the others
// are written straight into the store: each has a manifest, a file and a leaf of its own, and that run's index row.
// The site has their tiles and their rows of index.json, but no bundles or pages, which no measured command reads.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildRun, COMPLETED, sha256, writeRun } from '../examples/synthetic-run.mjs';
import { archive } from '../operations/archive.ts';
import { signedCheckpoint } from '../operations/checkpoint.ts';
import { runIdOf } from '../schema/cid.ts';
import { encodeLeaf } from '../schema/log-entry.ts';
import { decodeManifest, encodeManifest } from '../schema/manifest.ts';
import { encodeTile, newTiles, tilePath } from '../schema/tiles.ts';
import { formatTime } from '../schema/words.ts';
import { withStore } from '../store/open.ts';
import { bundlePath, CHECKPOINT, CLAIM, JSON_INDEX, runPagePath } from '../store/remote/layout.ts';
import { deriveIndexRow } from '../store/sqlite/index-row.ts';
import { encodeIndex } from '../viewer/site/json-index.ts';
import { publish } from '../viewer/site/publish.ts';

const DAY_MS = 86_400_000;

const [folder, size, sign] = process.argv.slice(2);
const TARGETS = Number(process.argv[5]);
const [store, site, mirror] = ['store', 'site', 'mirror'].map((name) => join(folder, name));

function write(path, content) {
  mkdirSync(dirname(join(site, path)), { recursive: true });
  writeFileSync(join(site, path), content);
}

/** Inside a write transaction. Adds a run like the model, but for a day and target of its own. */
function addRun({ database, objects, log, index }, { row, manifest }, number) {
  const target = `target${number % TARGETS}`;
  const bytes = Buffer.from(`# Probe transcript — ${target}\n\nSynthetic run ${number}.\n`);
  const file = { path: 'transcript.md', role: 'transcript', size: bytes.length, sha256: sha256(bytes) };
  const manifestBytes = encodeManifest({ ...manifest, files: [file] });
  const run = runIdOf(manifestBytes);
  const started = row.started - (2 + Math.floor((size - number) / TARGETS)) * DAY_MS;
  database.run('INSERT INTO runs (run, manifest) VALUES (?, ?)', run, manifestBytes);
  objects.put(objects.stageRow(file, bytes));
  log.append({ kind: 'archive', run, time: formatTime(started) });
  index.put({ ...row, run, target, started, transcript: file.sha256 });
  return { run, target, started: formatTime(started), transcript: file.sha256 };
}

const models = [-1, 0].map((day) =>
  writeRun(join(folder, `model${day}`), buildRun(`model:${day}`, { ...COMPLETED, slug: 'target0', day }).files),
);
await archive(models, { store });
await publish(site, { store, sign });
const listed = JSON.parse(readFileSync(join(site, JSON_INDEX), 'utf8')).runs;
const last = listed.at(-1);

await withStore({ store }, async (open) => {
  const { database, log } = open;
  const source = open.source(last.run);
  const model = { row: await deriveIndexRow(source), manifest: decodeManifest(source.manifestBytes).manifest };
  database.exec('PRAGMA cache_size = -300000');
  database.write(() => {
    for (let number = listed.length; number < size; number++) {
      const own = addRun(open, model, number);
      // It is compared with its target's run of the day before.
      const movement =
        number < TARGETS + models.length ? null : { ...last.movement, since: listed[number - TARGETS].run };
      listed.push({
        ...last,
        ...own,
        movement: last.movement && movement,
        bundle: bundlePath(own.run),
        page: runPagePath(own.run),
      });
    }
  });
  database.read(() => {
    const leaves = Array.from(log.range(0, log.size), ({ entry }) => encodeLeaf(entry));
    for (const tile of newTiles(log.size, 0)) write(tilePath(tile), encodeTile(tile, leaves, log.node));
  });
  write(JSON_INDEX, Buffer.concat([...encodeIndex(log.state(), listed)()]));
});
const { checkpoint } = await signedCheckpoint({ store, sign });
for (const path of [CHECKPOINT, CLAIM]) write(path, checkpoint);

// The mirror holds the same runs, under a log of another name.
mkdirSync(mirror);
copyFileSync(join(store, 'probeseal.db'), join(mirror, 'probeseal.db'));
await withStore({ store: mirror }, ({ database }) =>
  database.exec("DROP TRIGGER identity_no_update; UPDATE identity SET origin = 'probeseal/mirror'"),
);
