/** Downloads what a notary signed, and checks all of it against the statement. */
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { platform } from '#platform';
import { equalBytes } from '../../schema/bytes.ts';
import { CAPTURE_FOLDER, isCapturePath, statementName } from '../../schema/capture-files.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { type NotarisedFile, type NotaryStatement, openCapture } from '../../schema/notary.ts';
import { writeNew } from '../../store/system/disk.ts';
import { explainError, naming } from '../../store/system/errors.ts';
import { PRIVATE_FOLDER } from '../run-folder.ts';
import type { NotaryConnection } from './connection.ts';
import type { NotarySettings } from './plan.ts';
import { PATHS } from './protocol.ts';

const AT_ONCE = 8;

export const badAnswer = ({ name }: NotaryConnection, fault: string): ProbesealError =>
  new ProbesealError('untrusted', `${name} ${fault}`, { hint: "Check --notary-key, and tell the notary's owner." });

function openOwn(
  bytes: Uint8Array,
  connection: NotaryConnection,
  { publicKey, plan }: NotarySettings,
): NotaryStatement {
  const opened = openCapture(bytes);
  if ('fault' in opened) throw badAnswer(connection, `sent an invalid statement: ${opened.fault}`);
  const { statement, signer } = opened.value;
  if (!equalBytes(opened.value.publicKey, publicKey)) throw badAnswer(connection, `signed with another key, ${signer}`);
  if (!isDeepStrictEqual(statement.predicate.plan, plan)) throw badAnswer(connection, 'signed another plan');
  if (!statement.subject.every(({ name }) => isCapturePath(name))) throw badAnswer(connection, 'signed a stray file');
  return statement;
}

/** Ends the probe, and writes its captures and their statement into the run's folder: all of them, or none. */
export async function collect(
  connection: NotaryConnection,
  settings: NotarySettings,
  { folder, session }: { readonly folder: string; readonly session: number },
): Promise<{ path: string; statement: NotaryStatement }> {
  const bytes = await connection.ask(PATHS.end);
  const statement = openOwn(bytes, connection, settings);
  const written: string[] = [];

  async function write(path: string, data: Uint8Array): Promise<string> {
    const location = join(folder, path);
    await writeNew(location, [data]).catch((error) => {
      throw explainError(error, location);
    });
    written.push(location);
    return location;
  }

  async function fetch({ name, digest }: NotarisedFile): Promise<void> {
    const data = await connection.ask(PATHS.file + name);
    if (platform.sha256Hex(data) !== digest.sha256) throw badAnswer(connection, `sent another ${name} than it signed`);
    await write(name, data);
  }

  naming(folder, () => mkdirSync(join(folder, CAPTURE_FOLDER), PRIVATE_FOLDER));
  try {
    for (let from = 0; from < statement.subject.length; from += AT_ONCE) {
      const results = await Promise.allSettled(statement.subject.slice(from, from + AT_ONCE).map(fetch));
      for (const result of results) if (result.status === 'rejected') throw result.reason;
    }
    return { path: await write(`${CAPTURE_FOLDER}/${statementName(session)}`, bytes), statement };
  } catch (error) {
    for (const location of written) rmSync(location);
    throw error;
  }
}
