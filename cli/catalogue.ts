export const GROUPS = {
  main: 'Main commands:',
  operator: 'For the operator, who probes and publishes:',
  auditor: 'For the auditor, who checks a verdict:',
  maintainer: 'For the maintainer, who keeps an index:',
} as const;

type Listing = readonly [name: string, group: keyof typeof GROUPS, summary: string];

/** Every command, in the order of `--help`. */
export const COMMANDS = [
  ['init', 'main', "Find the fields in an index's own entries and rubrics, once"],
  ['archive', 'main', "Seal a run's folder into the store, with its secrets masked"],
  ['audit', 'main', 'Check a verdict against its evidence, offline'],
  ['diff', 'main', 'Show what changed between two runs of a target'],
  ['record', 'operator', 'Run a probe in a sandbox whose only way out is a logged proxy'],
  ['proxy', 'operator', 'Run that proxy alone, beside a sandbox of your own'],
  ['notary', 'operator', "Run that proxy for others' probes, and sign what it captures"],
  ['step', 'operator', 'Run one step of a probe, and keep its evidence'],
  ['draft', 'operator', 'Write the transcript and entry from recorded evidence'],
  ['scan', 'operator', 'Search files for secrets'],
  ['redact', 'operator', 'Print a file with its secrets masked'],
  ['keygen', 'operator', 'Make a signing key'],
  ['export', 'operator', 'Write a run as one bundle file, signed if you wish'],
  ['checkpoint', 'operator', "Sign the present state of the store's log"],
  ['publish', 'operator', 'Publish the store as a static site, to a folder or S3'],
  ['retract', 'operator', 'Withdraw a run, on the record'],
  ['purge', 'operator', 'Erase a file that holds a secret, on the record'],
  ['explain', 'auditor', 'Show how a score was reached, point by point'],
  ['report', 'auditor', 'Write a run, or a diff, as one page that audits itself'],
  ['show', 'auditor', 'Show what a run claims and holds'],
  ['cat', 'auditor', "Print one of a run's files"],
  ['checkout', 'auditor', "Write a run's files into a folder"],
  ['inspect', 'auditor', 'Show what probeseal reads from one file'],
  ['status', 'maintainer', "Show each target's latest run, and which regressed or are stale"],
  ['list', 'maintainer', 'List the stored runs'],
  ['history', 'maintainer', "Show a target's runs, and what moved in each"],
  ['rescore', 'maintainer', 'Show what another rubric would do to stored runs'],
  ['import', 'maintainer', 'Add bundles to the store'],
  ['pull', 'maintainer', 'Fetch and verify what a published site has added'],
  ['log', 'maintainer', "Show the store's log"],
  ['fsck', 'maintainer', 'Rehash everything in the store'],
  ['reindex', 'maintainer', "Rebuild the store's index from the evidence"],
  ['compact', 'maintainer', 'Compress the files of an older store, which keeps them plain'],
] as const satisfies readonly Listing[];

export type CommandName = (typeof COMMANDS)[number][0];
