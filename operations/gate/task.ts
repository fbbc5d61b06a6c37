import { platform } from '#platform';
import type { Finding } from '../../schema/report.ts';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import { placeOf, shortId } from '../../schema/words.ts';
import { briefOf, findingsOf } from '../../verifiers/brief.ts';
import type { readAuditorFiles } from '../audit.ts';
import type { Task } from '../bulk/task.ts';
import { type AuditedRun, auditStored } from '../common/audited.ts';

/** A stored run that may back a claim. */
export interface Pairing {
  readonly run: string;
  readonly entry: OutsideFile;
}

export interface Held {
  readonly audited: AuditedRun;
  readonly findings: readonly Finding[];
}

/**
 * Audits a run together with a published entry, and places every finding on that entry's file. A finding keeps its line
 * if it is about the published entry, or about a sealed entry with the same bytes. Each item of the task is an index
 * into `pairings`.
 */
export const gateTask: Task<ReturnType<typeof readAuditorFiles> & { readonly pairings: readonly Pairing[] }, Held> = {
  name: 'gate',
  batch: 4,
  async run(item, runs, { load, rules, pairings }) {
    const pairing = pairings[Number(item)];
    if (!pairing) throw new RangeError(`there is no pairing ${item}`);
    const { entry } = pairing;
    const source = (await runs.store()).sourceToReadWhole(pairing.run);
    const { run, report } = await auditStored(source, { load: { ...load, entry }, rules, core: false });
    const sealed = run.files.find(({ role, bytes }) => role === 'entry' && bytes);
    const isSame = !sealed || sealed.sha256 === platform.sha256Hex(entry.bytes);
    const placed = (finding: Finding): Finding => {
      const { file, line, offset, message, ...rest } = finding;
      const isPublished = finding.code.startsWith('claims.published');
      if (isPublished || (isSame && file === (sealed?.path ?? entry.path))) return { ...finding, file: entry.path };
      const where = [`run ${shortId(run.id)}`, placeOf(finding)].filter(Boolean).join(', ');
      return { ...rest, message: `${message} (in ${where})`, file: entry.path };
    };
    return { audited: briefOf(report), findings: findingsOf(report).map(placed) };
  },
};
