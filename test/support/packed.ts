// Packs and unpacks files with code that is not the project's, for tests of masking inside them.
import { unzipSync, zipSync } from 'fflate';

export const zipOf = (files, level: 0 | 6 = 6) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, data]) => [name, Buffer.from(data as string)])), {
      level,
      mtime: new Date(2026, 8, 5),
    }),
  );

export const unzipped = (zip) =>
  Object.fromEntries(Object.entries(unzipSync(zip)).map(([name, bytes]) => [name, Buffer.from(bytes)]));

const padded = (size) => Math.ceil(size / 512) * 512;

/** `files` are pairs of a name and its data. */
export function tarOf(files) {
  const blocks = files.flatMap(([name, data]) => {
    const [bytes, header] = [Buffer.from(data), Buffer.alloc(512)];
    header.write(name);
    header.write(`${bytes.length.toString(8).padStart(11, '0')} `, 124);
    header.write('        0', 148);
    header.write('ustar\x0000', 257);
    header.write(`${header.reduce((sum, byte) => sum + byte).toString(8)}\0`.padStart(7, '0'), 148);
    return [header, bytes, Buffer.alloc(padded(bytes.length) - bytes.length)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

export function untarred(tar) {
  const files = [];
  for (let at = 0; tar[at] !== 0; ) {
    const size = Number.parseInt(tar.toString('latin1', at + 124, at + 135), 8);
    files.push([tar.toString('utf8', at, tar.indexOf(0, at)), tar.subarray(at + 512, at + 512 + size)]);
    at += 512 + padded(size);
  }
  return files;
}
