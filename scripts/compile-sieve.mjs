// Compiles the secret scanner's inner loops, which are TypeScript, to WebAssembly.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';
import { root } from './files.mjs';

const SIEVE = `${root}/secrets/sieve`;

/** Stands in for loops/machine.ts. */
const MACHINE = `
  export type Int = i32;
  export function byteAt(address: Int): Int { return load<u8>(address); }
  export function wordAt(address: Int): Int { return load<i32>(address); }
  export function setByte(address: Int, value: Int): void { store<u8>(address, value); }
  export function setWord(address: Int, value: Int): void { store<i32>(address, value); }
  export function times(a: Int, b: Int): Int { return a * b; }
  export function larger(a: Int, b: Int): Int { return max(a, b); }
  export function smaller(a: Int, b: Int): Int { return min(a, b); }`;

/** AssemblyScript knows no type-only imports, and names a module without its extension. */
function readFile(name) {
  const path = `${SIEVE}/loops/${name}`;
  if (!existsSync(path)) return null;
  const source = name === 'machine.ts' ? MACHINE : readFileSync(path, 'utf8');
  return source.replace(/^(?:import|export) [^;(=]* from '.*';$/gm, (line) => line.replace(/\btype |\.ts\b/g, ''));
}

export async function compileSieve() {
  let binary;
  const writeFile = (_, contents) => {
    binary = contents;
  };
  const args = ['all.ts', '--outFile', 'sieve.wasm', '-O3', '--runtime', 'stub', '--noAssert', '--use', 'abort='];
  const { error, stderr } = await asc.main(args, { readFile, writeFile });
  if (error) throw new Error(`${error.message}\n${stderr}`);
  mkdirSync(`${SIEVE}/generated`, { recursive: true });
  writeFileSync(
    `${SIEVE}/generated/wasm.ts`,
    `// Generated from ../loops by scripts/compile-sieve.mjs. Do not edit.\nexport const WASM_BASE64: string = '${Buffer.from(binary).toString('base64')}';\n`,
  );
}
