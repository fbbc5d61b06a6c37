// Builds dist/: the command, the library with its types, and the page's script.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { compileSieve } from './compile-sieve.mjs';
import { root } from './files.mjs';
import { generate } from './generate.mjs';
import { buildProgram, writeCodeCache } from './program.mjs';

const shared = { absWorkingDir: root, bundle: true, metafile: true, logLevel: 'warning', legalComments: 'none' };
const forNode = { ...shared, platform: 'node', target: 'node20.19', format: 'esm' };
const forBrowser = {
  ...shared,
  platform: 'browser',
  target: ['es2022', 'chrome111', 'firefox115', 'safari16.4'],
  minify: true,
};

const buildLauncher = () =>
  build({ ...forNode, entryPoints: ['cli/start/launch.ts'], outfile: 'dist/cli/probeseal.cjs', format: 'cjs' });

const buildSandboxInit = () =>
  build({ ...forNode, entryPoints: ['recorder/sandbox/init.ts'], outfile: 'dist/cli/sandbox-init.js' });

const buildCertificates = () =>
  build({
    ...forNode,
    entryPoints: ['recorder/proxy/certificates.ts'],
    outfile: 'dist/cli/certificates.cjs',
    format: 'cjs',
  });

const buildProxyAgents = () =>
  build({
    ...forNode,
    entryPoints: ['store/remote/proxy/agents.ts'],
    outfile: 'dist/cli/proxy-agents.cjs',
    format: 'cjs',
    alias: { debug: './store/remote/proxy/no-debug.ts' },
    // Only Negotiate authentication would load it, and that is never asked for.
    external: ['kerberos'],
  });

const buildLibrary = () =>
  build({ ...forNode, entryPoints: ['index.ts'], outdir: 'dist/lib', packages: 'external', splitting: true });

/** The script is one named function, so that it can start a worker from its own text: a lone page has no URL to give. */
async function buildViewer() {
  const result = await build({
    ...forBrowser,
    entryPoints: [
      { in: 'viewer/browser/main.ts', out: 'viewer' },
      { in: 'viewer/styles/main.css', out: 'viewer' },
    ],
    outdir: 'dist/viewer',
    banner: {
      js: "/* The licences of the libraries in this script are in probeseal's dist/THIRD-PARTY-LICENSES.txt. */\n(function viewerProgram() {",
    },
    footer: { js: '})();' },
  });
  // In an inline script, "<!--" and then "<script" would hide its end tag (HTML, "Restrictions for contents of script elements").
  const script = `${root}/dist/viewer/viewer.js`;
  writeFileSync(script, readFileSync(script, 'utf8').replaceAll('<script', '<\\x73cript'));
  return result;
}

/** The lists of a site need a small script of their own, and none of the verifiers. */
const buildSiteScript = () =>
  build({ ...forBrowser, entryPoints: ['viewer/browser/lists/main.ts'], outfile: 'dist/viewer/site.js' });

/** The package ships the page empty, for an auditor who trusts it and not a publisher's copy. */
function writeEmptyPage() {
  const args = ['dist/cli/probeseal.cjs', 'report', '--viewer', '-o', 'dist/viewer/index.html'];
  execFileSync(process.execPath, args, { cwd: root });
}

function emitTypes() {
  const args = [`${root}/node_modules/typescript/bin/tsc`, '-p', 'scripts/tsconfig.types.json'];
  if (spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status !== 0) process.exit(1);
}

/** Inlined packages must travel with their licences. */
function writeLicences(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${root}/${folder}/package.json`, 'utf8'));
    const files = readdirSync(`${root}/${folder}`).filter((file) => /^licen[cs]e/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(`${root}/${folder}/${file}`))].join(
      '\n\n',
    );
  });
  writeFileSync(`${root}/dist/THIRD-PARTY-LICENSES.txt`, notices.join(`\n${'-'.repeat(80)}\n`));
}

rmSync(`${root}/dist`, { recursive: true, force: true });
await Promise.all([generate(), compileSieve()]);
const results = await Promise.all([
  buildProgram(forNode),
  buildLauncher(),
  buildSandboxInit(),
  buildCertificates(),
  buildProxyAgents(),
  buildLibrary(),
  buildViewer(),
  buildSiteScript(),
]);
chmodSync(`${root}/dist/cli/probeseal.cjs`, 0o755);
writeCodeCache();
writeEmptyPage();
emitTypes();
writeLicences(results);
