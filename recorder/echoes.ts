import { join } from 'node:path';
import { fileContent } from '../store/disk.ts';
import { walk } from '../store/walk.ts';

async function holds(path: string, value: Buffer): Promise<boolean> {
  let tail = Buffer.alloc(0);
  for await (const chunk of fileContent(path).chunks()) {
    const window = Buffer.concat([tail, chunk]);
    if (window.includes(value)) return true;
    tail = window.subarray(-value.length);
  }
  return false;
}

/** The names of those secrets whose values stand in a file of the folder, as when a target repeats what it was sent. */
export async function findEchoes(folder: string, secrets: Readonly<Record<string, string>>): Promise<string[]> {
  const echoed = new Set<string>();
  for (const [name, value] of Object.entries(secrets)) {
    for (const { path, skipped } of value ? walk(folder) : []) {
      if (!skipped && !echoed.has(name) && (await holds(join(folder, path), Buffer.from(value)))) echoed.add(name);
    }
  }
  return [...echoed];
}
