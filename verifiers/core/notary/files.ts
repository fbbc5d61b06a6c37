// Whether the run's captures are, file for file, those that were signed.
import { CAPTURE_FOLDER, isCapturePath, isStatementPath } from '../../../schema/capture-files.ts';
import type { Findings } from '../findings.ts';
import type { CoreRun } from '../run.ts';
import { readCaptures } from '../steps/captures.ts';
import { asSealed, standsFor } from './masks.ts';
import type { Notarisation } from './statements.ts';

export type FileCode = 'changed' | 'dropped' | 'added' | 'not-at-hand' | 'unsigned' | 'unread';

const HINT = `Seal ${CAPTURE_FOLDER}/ whole, as the notary returned it. Otherwise, do not rely on this run.`;

/** Returns whether every signed file is at hand, as it was signed. */
export function checkSignedFiles(run: CoreRun, signed: readonly Notarisation[], findings: Findings<FileCode>): boolean {
  const byPath = new Map(asSealed(run.files, run.manifest).map((file) => [file.path, file]));
  let isWhole = true;
  for (const { path, statement } of signed) {
    for (const subject of statement.subject) {
      const [file, at] = [byPath.get(subject.name), { file: subject.name }];
      isWhole &&= file?.state === 'intact' && !file.original && standsFor(file, subject);
      if (!file || file.state === 'missing') {
        findings.error('dropped', `${path} signs ${at.file}, which is not in the run`, { at, hint: HINT });
      } else if (file.state === 'damaged' || !standsFor(file, subject)) {
        const values = { claimed: subject.digest.sha256, computed: (file.found ?? file).sha256 };
        findings.error('changed', `${at.file} is not the file that ${path} signs`, { at, ...values, hint: HINT });
      } else if (file.state !== 'intact' || file.original) {
        const fate = file.state === 'intact' ? 'masked again' : file.state;
        findings.warn('not-at-hand', `${at.file} was ${fate} after the notary signed it`, {
          at,
          hint: 'The signed bytes cannot be compared. Give such a secret as a --credential, which no capture holds.',
        });
      }
    }
  }
  return isWhole;
}

/**
 * Returns whether every capture is signed. A whole session that no notary saw is only a warning. A file that was added
 * to a signed session is an error.
 */
export function checkOtherFiles(
  { files }: CoreRun,
  signed: readonly Notarisation[],
  findings: Findings<FileCode>,
): boolean {
  const names = new Set(signed.flatMap(({ statement }) => statement.subject.map(({ name }) => name)));
  const others = files.filter(({ path }) => isCapturePath(path) && !isStatementPath(path) && !names.has(path));
  const { exchanges, sessions } = readCaptures(others);
  const owned = new Set([...sessions.keys(), ...exchanges.flatMap((capture) => capture.files.map(({ path }) => path))]);
  for (const file of sessions.keys()) {
    findings.warn('unsigned', `no notary signed the session of ${file}`, {
      at: { file },
      hint: 'Record every lifetime of the sandbox with --notary.',
    });
  }
  // With a record that is not at hand, there is no telling to which session the rest belong.
  const isKnown = others.every(({ path, bytes }) => bytes || !path.endsWith('.json'));
  for (const { path } of others.filter(({ path }) => isKnown && !owned.has(path))) {
    findings.error('added', `${path} was added to the captures that the notary signed`, {
      at: { file: path },
      hint: HINT,
    });
  }
  return others.length === 0;
}

/** Returns whether every record was read. An unread record would hide an exchange just as a dropped one would. */
export function checkRecords({ files }: CoreRun, findings: Findings<FileCode>): boolean {
  const { unread } = readCaptures(files);
  for (const { path } of unread) {
    findings.warn('unread', `${path} is signed, and could not be read`, {
      at: { file: path },
      hint: 'The run is too large to hold it, or it is of a later format. No condition was tested on its exchange.',
    });
  }
  return unread.length === 0;
}
