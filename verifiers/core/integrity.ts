import { runIdOf } from '../../schema/cid.ts';
import { PUT_IN_ORDER, REORDERED, type StoredFile } from '../../schema/sealed-run.ts';
import { formatSize, listOf, plural } from '../../schema/words.ts';
import { Findings } from './findings.ts';
import { explainResave, RESTORE_AS_SAVED } from './resave.ts';
import type { CoreCheck, CoreRun } from './run.ts';

type Code =
  'container' | 'run-id' | 'expect' | 'damaged' | 'missing' | 'purged' | 'withheld' | 'transcript-pin' | 'unpinned';

const GET_A_COPY = 'Get another copy of the bundle. Importing a good one repairs a store.';

/** Reports what is wrong with one file. Returns true if its purge or absence, though on record, leaves the audit incomplete. */
function checkFile(run: CoreRun, file: StoredFile, findings: Findings<Code>): boolean {
  const at = { file: file.path };
  const purge = run.source.attachments.corrections.find(
    (entry) => entry.kind === 'purge' && entry.sha256 === file.sha256,
  );
  switch (file.state) {
    case 'intact':
      if (!purge) return false;
      findings.warn('purged', `${file.path} was purged by its publisher on ${purge.time}: ${purge.reason}`, {
        at,
        hint: 'This store still holds its bytes, and they were checked. "probeseal purge" erases them here too.',
      });
      return true;
    case 'damaged':
      findings.error('damaged', `${file.path} is not the file that was sealed`, {
        at,
        claimed: `${file.size} bytes, sha256 ${file.sha256}`,
        computed: `${file.found?.size} bytes, sha256 ${file.found?.sha256}`,
        hint: GET_A_COPY,
      });
      return false;
    case 'missing':
      findings.error('missing', `${file.path} is missing, with no record of why`, { at, hint: GET_A_COPY });
      return false;
    case 'purged':
      findings.warn('purged', `${file.path} was purged on ${purge?.time}: ${purge?.reason}`, {
        at,
        hint: 'Its digest survives, but its bytes cannot be checked. A new probe gives a whole run.',
      });
      return true;
    case 'withheld': {
      const reason = run.manifest.withheld.find(({ path }) => path === file.path)?.reason;
      const why =
        reason === 'limit' ? 'it passes a decoding limit' : 'it holds a secret that cannot be masked in place';
      findings.warn('withheld', `${file.path} was withheld: ${why}`, {
        at,
        hint: 'The operator can unpack it and archive the run again.',
      });
      return file.role !== 'other';
    }
  }
}

function checkTranscriptPin(run: CoreRun, findings: Findings<Code>): void {
  const transcript = run.files.find((file) => file.role === 'transcript');
  if (!run.entry || !transcript?.sha256) return;
  const pin = run.entry.value.transcript?.sha256?.toLowerCase();
  const at = run.entry.place('transcript', 'sha256');
  if (pin === undefined) {
    findings.warn('unpinned', 'the entry does not pin the transcript', {
      at,
      hint: `Add "transcript: { sha256: ${transcript.sha256} }" to the entry.`,
    });
  } else if (pin !== transcript.sha256) {
    const resave = transcript.bytes && explainResave(transcript.bytes, pin);
    findings.error(
      'transcript-pin',
      `${transcript.path} is not the transcript that the entry pins${resave ? `: ${resave}` : ''}`,
      {
        at,
        claimed: pin,
        computed: transcript.sha256,
        hint: resave
          ? RESTORE_AS_SAVED
          : 'Restore the pinned transcript or, if the change was meant, pin the new one and archive again.',
      },
    );
  }
}

export const checkIntegrity: CoreCheck = (run, { expect }) => {
  const findings = new Findings<Code>('integrity', { required: true });
  for (const fault of run.source.faults)
    findings.error('container', fault, { hint: fault === REORDERED ? PUT_IN_ORDER : GET_A_COPY });
  const id = runIdOf(run.source.manifestBytes);
  if (id !== run.id) {
    findings.error('run-id', 'the manifest does not hash to the run id', {
      claimed: run.id,
      computed: id,
      hint: GET_A_COPY,
    });
  }
  if (expect !== undefined && expect !== id) {
    findings.error('expect', 'this is not the run that was expected', {
      claimed: expect,
      computed: id,
      hint: 'Ask the publisher for the bundle of the expected run.',
    });
  }
  const gaps = run.files.filter((file) => checkFile(run, file, findings));
  checkTranscriptPin(run, findings);
  if (run.manifest.excludes.length > 0) findings.detail(`left out by the operator: ${listOf(run.manifest.excludes)}`);

  if (run.manifestFaults.length > 0) return findings.unchecked('the manifest is invalid, so no file could be read');
  const absent = gaps.filter(({ state }) => state !== 'intact');
  if (absent.length > 0)
    return findings.unchecked(`${listOf(absent.map(({ path, state }) => `${path} (${state})`))} cannot be read`);
  if (gaps.length > 0) return findings.unchecked(`the publisher has purged ${listOf(gaps.map(({ path }) => path))}`);
  const { files } = run.manifest;
  const size = formatSize(files.reduce((sum, file) => sum + file.size, 0));
  const match = files.length === 1 ? 'matches its digest' : 'match their digests';
  return findings.pass(
    `${plural(files.length, 'file')} (${size}) ${run.source.origin === 'folder' ? 'hashed' : match}`,
  );
};
