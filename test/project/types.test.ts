import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PROJECT, scratch } from '../support/cli.ts';

/** Each function's options and result, and the items of each result, must have a name that a user can import. */
const USER = `
import * as p from ${JSON.stringify(join(PROJECT, 'dist/types/index.js'))};

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
type Options<F> = F extends (...args: infer A) => unknown ? (Required<A> extends [...unknown[], infer O] ? O : never) : never;
type Result<F> = F extends (...args: never) => Promise<infer R> ? R : never;
type Has<F, O, R> = Same<[Options<F>, Result<F>], [O, R]>;

export const named: [
  Has<typeof p.archive, p.ArchiveOptions, p.ArchiveResult>,
  Has<typeof p.audit, p.AuditOptions, p.AuditReport>,
  Has<typeof p.auditAll, p.AuditAllOptions, p.AuditAllResult>,
  Has<typeof p.diff, p.DiffOptions, p.RunDiff>,
  Has<typeof p.exportBundle, p.ExportOptions, p.ExportResult>,
  Has<typeof p.importBundles, p.ImportOptions, p.ImportResult>,
  Has<typeof p.listRuns, p.ListOptions, p.ListedRun[]>,
  Has<typeof p.status, p.StatusOptions, p.StatusResult>,
  Same<Result<typeof p.init>, p.InitResult>,
  Same<p.StatusResult['targets'][number], p.TargetStatus>,
  Same<NonNullable<p.AuditAllResult['entries']>[number], p.AuditedEntry>,
  Same<p.ArchiveResult['runs'][number], p.ArchivedRun>,
  Same<p.ArchiveResult['refused'][number], p.Refusal>,
  Same<p.Refusal['error'], p.ErrorData>,
  Same<p.ImportResult['runs'][number], p.ImportedRun>,
  Same<p.AuditAllResult['runs'][number], p.AuditedRun>,
  Same<p.RunDiff['changes'][number], p.Change>,
][number] extends true ? true : never = true;
`;

test("the library's types compile for a user who has no types of Node's", () => {
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: [], noEmit: true };
  const home = scratch();
  const config = join(home, 'tsconfig.json');
  writeFileSync(join(home, 'user.mts'), USER);
  writeFileSync(config, JSON.stringify({ compilerOptions, files: ['user.mts'] }));
  const tsc = [join(PROJECT, 'node_modules/typescript/bin/tsc'), '-p', config, '--listFiles'];
  const { status, stdout } = spawnSync(process.execPath, tsc, { encoding: 'utf8' });
  assert.equal(status, 0, stdout);
  // In the checkout they are at hand, so a declaration that asked for them would pass unnoticed.
  assert.doesNotMatch(stdout, /@types[\\/]/);
});
