import { Option } from 'commander';
import type { AuditOptions } from '../../operations/audit.ts';
import { LEVELS } from '../../schema/report.ts';
import { type Define, examples, type JsonOption, repeatable, requireRunOrAll, storeOption } from '../command.ts';
import { quorumOption, type WitnessFlags } from '../endorse-options.ts';
import { EXIT, exitFor } from '../exit.ts';
import { exitForError } from '../failure.ts';
import { addFolderFlags, type FolderFlags, waiversOf } from '../folder-options.ts';
import { print, printJson } from '../output.ts';
import { withProgress } from '../progress.ts';
import { renderAudit } from '../render/audit.ts';
import { renderManyAudits } from '../render/audit-many.ts';
import { auditMarkdown, manyAuditsMarkdown } from '../render/audit-markdown.ts';
import { renderShortAudit } from '../render/audit-short.ts';
import { sarifOf } from '../render/sarif.ts';

type Flags = Omit<AuditOptions, 'keys' | 'waivers'> &
  FolderFlags &
  JsonOption &
  WitnessFlags & {
    key?: string[];
    notary?: string[];
    tsaRoot?: string[];
    all?: boolean;
    markdown?: boolean;
    sarif?: boolean;
    verbose?: boolean;
  };

const ONE_RUN_ONLY = ['entry', 'expect', 'originals', 'transcript', 'target', 'secretEnv', 'waive'];

async function run(references: string[], flags: Flags): Promise<void> {
  const [reference] = references;
  requireRunOrAll('audit', reference, flags.all);
  const options = {
    ...flags,
    keys: flags.key,
    notaries: flags.notary,
    witnesses: flags.witness,
    tsaRoots: flags.tsaRoot,
    waivers: waiversOf(flags),
  };
  if (reference !== undefined && references.length === 1 && !flags.sarif) {
    const { audit } = await import('../../operations/audit.ts');
    const report = await audit(reference, options);
    print(flags, report, flags.markdown ? auditMarkdown : flags.verbose ? renderAudit : renderShortAudit);
    process.exitCode = exitFor(report.outcome);
    return;
  }
  const result = await withProgress('auditing', async (onProgress) => {
    const many = { ...options, findings: flags.sarif ?? flags.verbose, onProgress };
    return flags.all
      ? (await import('../../operations/audit-all.ts')).auditAll(many)
      : (await import('../../operations/audit-each.ts')).auditEach(references, many);
  });
  if (flags.sarif) printJson(sarifOf(result));
  else print(flags, result, flags.markdown ? manyAuditsMarkdown : () => renderManyAudits(result, flags.verbose));
  const unrun = result.runs.some(({ reference, error }) => reference && error && exitForError(error) !== EXIT.found);
  process.exitCode = unrun ? EXIT.couldNotRun : exitFor(result.outcome);
}

export const define: Define = (command) => {
  command
    .argument('[run...]', 'bundles, folders or transcripts, or stored runs')
    .addOption(new Option('--all', 'audit every stored run').conflicts(ONE_RUN_ONLY))
    .option('--trust <file>', "a trust file: an index's keys, origin, notaries, witnesses, timestamp roots and level")
    .option('--key <file>', "the publisher's public key; requires a signature by it (repeatable)", repeatable)
    .option('--notary <file>', "a notary's public key; requires that it signed every capture (repeatable)", repeatable)
    .option('--origin <name>', "the name that the publisher's log must have")
    .option(
      '--witness <key>',
      "a witness's verifier key, or a file that holds it; requires its cosignature (repeatable)",
      repeatable,
    )
    .addOption(quorumOption('how many of the witnesses are enough (default: all)'))
    .option(
      '--tsa-root <pem>',
      "a timestamp authority's root certificate; requires a timestamp (repeatable)",
      repeatable,
    )
    .option('--since <checkpoint>', "an earlier checkpoint, which the publisher's log must extend")
    .option('--expect <run-id>', 'the id that the run must have')
    .option(
      '--published <path>',
      "the entry as it is published today, or a site's index.json; with --all, a repository of entries",
    )
    .option('--entry <file>', 'the entry, if the run does not hold it')
    .option('--rubric <file>', 'the pinned rubric, if the run does not hold it')
    .option('--profile <file>', "your own profile, to use in place of the publisher's")
    .option('--restatement <file>', "your restatement of a pinned rubric that is not in probeseal's shape")
    .option('--originals <dir>', 'prove that these raw files match the sealed ones, apart from masked secrets')
    .option('--strict', 'any warning or unchecked check makes the outcome incomplete')
    .addOption(new Option('--require <level>', 'a lower level makes the outcome incomplete').choices(LEVELS))
    .option('--core', 'run only the exact checks; do not read the transcript or search for secrets')
    .option('--verbose', 'print every check, with its working and each finding in full')
    .addOption(new Option('--markdown', 'print Markdown, to paste into a dispute').conflicts('json'))
    .addOption(
      new Option('--sarif', 'print SARIF, which puts each finding on its line').conflicts(['json', 'markdown']),
    )
    .addOption(storeOption())
    .optionsGroup('For a folder, as for archive:');
  addFolderFlags(command)
    .optionsGroup('Options:')
    .addHelpText(
      'after',
      `${examples('probeseal audit acme.car --key index.pub', 'probeseal audit acme.car --trust index.trust.yaml', 'probeseal audit runs/acme', 'probeseal audit --all --strict', 'probeseal audit --all --published . --sarif')}
Exit status: 0 verified; 1 failed; 2 could not run; 3 incomplete.`,
    )
    .action(run);
};
