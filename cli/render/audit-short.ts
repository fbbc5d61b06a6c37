// The default report: the outcome, what it rests on and what needs attention, in about one screen.
import type { AuditReport, CheckId, CheckReport, Finding } from '../../schema/report.ts';
import { excerpt, placeOf, plural } from '../../schema/words.ts';
import { describeCost } from '../../secrets/masking/cost.ts';
import { citingRemedy, renderFinding, reportHeadline, STATUS } from './audit.ts';
import { paintOutcome } from './outcome.ts';
import { type Line, line, type Piece, paint, spaced, table } from './text.ts';

const MOST_IN_FULL = 3;
const MOST_IN_BRIEF = 6;

const GROUNDS: readonly CheckId[] = ['score', 'task', 'basis', 'quotes', 'egress', 'time', 'notary'];

function restsOn({ checks, outcome, level, grounds, masking }: AuditReport): Piece[] {
  const detailsOf = (wanted: CheckId) => checks.find(({ id }) => id === wanted)?.details ?? [];
  const rules = detailsOf('score').filter((detail) => /^(?:the publisher's|your) rules/.test(detail));
  // Only a dry run has `masking`, and its operator needs to know how the run would be put together.
  const sealing = masking ? [...detailsOf('integrity'), ...describeCost(masking)] : [];
  const rows = [
    ...(level ? [['level', `${level}, ${grounds.meaning}`]] : []),
    ...checks
      .filter(({ id, status }) => GROUNDS.includes(id) && status === 'pass')
      .map(({ id, summary }) => [id, summary]),
    ...rules.map((rule) => ['profile', rule]),
    ...sealing.map((note, index) => [index === 0 ? 'sealing' : '', note]),
  ];
  const title = outcome === 'verified' ? 'What it rests on' : 'What holds';
  return rows.length > 0
    ? [
        paint('bold', title),
        ...table(
          rows.map(([name = '', text = '']) => [paint('dim', name), text]),
          '  ',
        ),
      ]
    : [];
}

const inBrief = (finding: Finding): Line => {
  const { severity, message, code } = finding;
  const where = `[${[code, placeOf(finding)].filter(Boolean).join(' at ')}]`;
  return line`    ${paint(severity === 'error' ? 'red' : 'yellow', severity)}: ${excerpt(message, 160)} ${paint('dim', where)}`;
};

/** What decides the outcome comes first. */
const urgency = ({ status, required }: CheckReport): number =>
  status === 'fail' ? 0 : status === 'unchecked' ? (required ? 1 : 2) : 3;

/** These change no outcome, but a reader should know which words rest on the transcript alone. */
function unsupportedQuotes({ quotes: { unsupported } }: AuditReport): Piece[] {
  if (unsupported.length === 0) return [];
  const more = unsupported.length - MOST_IN_FULL;
  return [
    paint('bold', 'Quotes that no stored file confirms'),
    ...unsupported
      .slice(0, MOST_IN_FULL)
      .map(({ file, line: number, text }) => line`  ${paint('dim', `${file}:${number}`)}  ${excerpt(text, 100)}`),
    ...(more > 0 ? [paint('dim', `  ${more} more. --verbose and --json list them.`)] : []),
  ];
}

function attention({ checks }: AuditReport): Piece[] {
  const troubled = checks
    .filter((check) => urgency(check) < 3 || check.findings.length > 0)
    .sort((a, b) => urgency(a) - urgency(b));
  const weighed = troubled.flatMap((check) =>
    check.findings.map((finding, index) => ({
      finding,
      decides: finding.severity === 'error' || (urgency(check) === 1 && index === 0),
      nth: check.findings.slice(0, index).filter(({ code }) => code === finding.code).length,
    })),
  );
  // One finding of each kind is shown before a second of any.
  const ranked = weighed.sort((a, b) => Number(b.decides) - Number(a.decides) || a.nth - b.nth);
  const inFull = ranked
    .filter(({ decides }) => decides)
    .slice(0, MOST_IN_FULL)
    .map(({ finding }) => finding);
  const shown = new Set(ranked.slice(0, Math.max(inFull.length + 2, MOST_IN_BRIEF)).map(({ finding }) => finding));
  const lines = troubled.flatMap((check) => {
    const findings = check.findings.filter((finding) => shown.has(finding));
    if (urgency(check) === 3 && findings.length === 0) return [];
    const aside = urgency(check) === 2 ? paint('dim', ' (needed only for --strict)') : '';
    return [
      line`  ${STATUS[check.status]}  ${paint('bold', check.id.padEnd(9))}  ${check.summary}${aside}`,
      ...findings.flatMap((finding) => (inFull.includes(finding) ? renderFinding(finding, '    ') : inBrief(finding))),
    ];
  });
  const more = ranked.length > shown.size ? `${plural(ranked.length - shown.size, 'more finding')}. ` : '';
  return lines.length > 0
    ? [
        paint('bold', 'What needs attention'),
        ...lines,
        paint('dim', `  ${more}--verbose shows every check and remedy.`),
      ]
    : [];
}

export const renderShortAudit = (report: AuditReport): Piece[] =>
  spaced<Piece>([
    [paint('bold', reportHeadline(report)), paint('dim', `run ${report.run}`)],
    restsOn(report),
    attention(report),
    unsupportedQuotes(report),
    citingRemedy(report),
    [paintOutcome(report.outcome, report.summary)],
  ]);
