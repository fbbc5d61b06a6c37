// The audit of a store, of several runs, or of a repository's entries.
import type { AuditAllResult, AuditedRun } from '../../operations/common/audited.ts';
import type { Finding, Outcome } from '../../schema/report.ts';
import { excerpt, plural, shortId } from '../../schema/words.ts';
import { renderFinding } from './audit.ts';
import { gapsOf, levelLegend, paintOutcome } from './outcome.ts';
import { heads, type Piece, paint, spaced, table } from './text.ts';

const MOST_FINDINGS = 5;

/** One row of the result: an entry if there are entries, and else a run. */
interface Subject {
  readonly name: string | undefined;
  readonly run: AuditedRun | undefined;
  readonly outcome: Outcome;
  readonly note: string;
  readonly findings: readonly Finding[];
}

export function subjectsOf({ runs, entries }: AuditAllResult): Subject[] {
  const noteOn = (run: AuditedRun) => run.error?.message ?? gapsOf(run);
  if (!entries) {
    const subjectOf = (run: AuditedRun) => ({ name: run.reference, run, outcome: run.outcome, note: noteOn(run) });
    return runs.map((run) => ({ ...subjectOf(run), findings: run.findings ?? [] }));
  }
  // `runs` holds each entry's runs in turn, and two entries may have one run with two outcomes.
  const rest = [...runs];
  return entries.map(({ file, outcome, findings, runs: ids }) => {
    const own = rest.splice(0, ids.length);
    const run = own.findLast((each) => each.outcome === outcome) ?? own.at(-1);
    const codes = findings.flatMap(({ code }) => /^entry\.(.*)/.exec(code)?.[1] ?? []);
    return {
      name: file,
      run,
      outcome,
      note: [...new Set(codes), run && noteOn(run), own.length > 1 && `one of ${own.length} runs audited`]
        .filter(Boolean)
        .join('; '),
      findings,
    };
  });
}

export function tallyOf({ runs, entries }: AuditAllResult): string {
  const counts = ['verified', 'incomplete', 'failed'].map(
    (name) => `${(entries ?? runs).filter(({ outcome }) => outcome === name).length} ${name}`,
  );
  if (!entries) return `${plural(runs.length, 'run')}: ${counts.join(', ')}.`;
  return `${plural(entries.length, 'entry', 'entries')}: ${counts.join(', ')}. Only the runs that they report were audited.`;
}

/** What decides the outcome: the errors if there are any. A verified run has none. */
export function decisiveOf({ outcome, findings }: Subject): readonly Finding[] {
  if (outcome === 'verified') return [];
  return outcome === 'failed' ? findings.filter(({ severity }) => severity === 'error') : findings;
}

function explain(subject: Subject, verbose: boolean): Piece[] {
  const findings = verbose ? subject.findings : decisiveOf(subject);
  const shown = verbose ? findings : findings.slice(0, MOST_FINDINGS);
  const more = findings.length - shown.length;
  if (shown.length === 0) return [];
  return [
    paint('bold', subject.name ?? subject.run?.run ?? ''),
    ...shown.flatMap((finding) => renderFinding(finding, '  ')),
    ...(more > 0 ? [paint('dim', `  ${plural(more, 'more finding')}; --verbose shows them all.`)] : []),
  ];
}

export function renderManyAudits(audit: AuditAllResult, verbose = false): Piece[] {
  const subjects = subjectsOf(audit);
  const named = subjects.some(({ name }) => name !== undefined);
  const rowOf = ({ name = '', run, outcome, note }: Subject) => [
    ...(named ? [name] : []),
    run && run.run !== name ? shortId(run.run) : '-',
    excerpt(run?.target ?? '-', 40),
    run?.verdict ?? '-',
    run?.score ?? '-',
    paintOutcome(outcome),
    (outcome === 'verified' && run?.level) || '',
    note,
  ];
  const first = named ? [audit.entries ? 'ENTRY' : 'GIVEN AS'] : [];
  return spaced<Piece>([
    table([heads(...first, 'RUN', 'TARGET', 'VERDICT', 'SCORE', 'OUTCOME', 'LEVEL'), ...subjects.map(rowOf)]),
    ...subjects.map((subject) => explain(subject, verbose)),
    [
      ...audit.warnings.flatMap((found) => renderFinding({ ...found, severity: 'warning' }, '')),
      ...levelLegend(audit.runs).map((text) => paint('dim', text)),
      paintOutcome(audit.outcome, tallyOf(audit)),
    ],
  ]);
}
