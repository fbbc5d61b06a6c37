import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bodyName, recordName, sessionName } from '../../../schema/capture-files.ts';
import type { CaptureRecord } from '../../../schema/generated/capture.ts';
import type { CaptureSession } from '../../../schema/generated/capture-session.ts';
import { explainError, naming } from '../../../store/system/errors.ts';
import { PRIVATE_FOLDER } from '../../run-folder.ts';
import { BodyFile } from './body-file.ts';

const FIELD = /\{\n *("name": .*)\n *("value": .*)(?:\n *("substituted": true))?\n *\}/g;

/** Each header is written on one line, so that a reader can tell whether a mask touches it. */
export const formatRecord = (value: object): string =>
  `${JSON.stringify(value, null, 2).replace(FIELD, (_all, name, text, mark) => `{ ${name} ${text}${mark ? ` ${mark}` : ''} }`)}\n`;

interface Numbers {
  readonly session: number;
  readonly record: number;
}

export interface FolderOptions {
  /** Where to start numbering, for files that are to join those of another folder. */
  readonly first?: Numbers;
  /** Called with the size of everything written to a record or a body. */
  readonly meter?: (bytes: number) => void;
}

/** The numbers that follow all those among the names of a capture folder. */
export function nextNumbers(names: readonly string[]): Numbers {
  const after = (pattern: RegExp) =>
    names.reduce((last, name) => Math.max(last, Number(pattern.exec(name)?.[1] ?? 0)), 0) + 1;
  return { session: after(/^session-(\d+)/), record: after(/^(\d+)/) };
}

/**
 * The files of one session. A record is written first as `open`, and is replaced whole at the end, so neither a kill
 * nor a full disk can leave one that says more than was kept. Earlier sessions' files are never touched.
 */
export class CaptureFolder {
  readonly #path: string;
  readonly #session: CaptureSession;
  readonly #meter: FolderOptions['meter'];
  readonly number: number;
  #last: number;
  exchanges = 0;
  /** The first thing that could not be written. */
  fault: unknown;

  constructor(path: string, session: CaptureSession, { first, meter }: FolderOptions) {
    this.#meter = meter;
    this.#path = path;
    this.#session = session;
    naming(path, () => mkdirSync(path, PRIVATE_FOLDER));
    const next = first ?? nextNumbers(readdirSync(path));
    this.#last = next.record - 1;
    this.number = naming(path, () => this.#create(sessionName, next.session, session));
  }

  /** Returns the record's name, or nothing if it could not be written. */
  open(record: CaptureRecord): string | undefined {
    try {
      this.#last = this.#create(recordName, this.#last + 1, record);
      this.exchanges++;
      return recordName(this.#last);
    } catch (error) {
      this.#fail(error);
      return undefined;
    }
  }

  body(record: string, side: 'request' | 'response'): BodyFile {
    return new BodyFile(join(this.#path, bodyName(record, side)), (error) => this.#fail(error), this.#meter);
  }

  /** Returns whether it could. */
  replace(name: string, value: CaptureRecord | CaptureSession): boolean {
    const fresh = join(this.#path, `${name}.new`);
    try {
      this.#write(fresh, value);
      renameSync(fresh, join(this.#path, name));
      return true;
    } catch (error) {
      this.#fail(error);
      return false;
    }
  }

  close(): void {
    const end = { at: new Date().toISOString(), exchanges: this.exchanges };
    this.replace(sessionName(this.number), { ...this.#session, end });
  }

  #fail(error: unknown): void {
    this.fault ??= explainError(error, this.#path);
  }

  #write(path: string, value: object): void {
    const text = formatRecord(value);
    this.#meter?.(text.length);
    try {
      writeFileSync(path, text, { flag: 'wx' });
    } catch (error) {
      if (!isTaken(error)) rmSync(path, { force: true });
      throw error;
    }
  }

  /** Takes the first free number. */
  #create(nameOf: (number: number) => string, from: number, value: object): number {
    for (let number = from; ; number++) {
      try {
        this.#write(join(this.#path, nameOf(number)), value);
        return number;
      } catch (error) {
        if (!isTaken(error)) throw error;
      }
    }
  }
}

const isTaken = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'EEXIST';
