import type { Run } from '../../evidence/run.ts';
import { foldName } from '../../rubric/names.ts';
import { retractionNote } from '../../schema/log-entry.ts';
import { compareText } from '../../schema/paths.ts';
import { excerpt, listOf } from '../../schema/words.ts';
import type { ClaimFindings } from './findings.ts';

const spellRungs = (rungs: Iterable<[string, number]>): string | undefined =>
  Array.from(rungs, ([name, points]) => `${foldName(name)} ${points}`)
    .sort(compareText)
    .join(', ') || undefined;

/**
 * The run's row in a site's index.json against the run. Its outcome and level are left out, since they depend on whom an
 * auditor trusts. Returns why the two could not be compared, if so.
 */
export function compareSiteRow(run: Run, findings: ClaimFindings): string[] {
  if (!run.site) return [];
  const { path, runs } = run.site;
  const at = { file: path };
  const rows = runs.filter((row) => row.run === run.id);
  if (rows.length === 0) {
    findings.warn('published-unlisted', `${path} has no row for this run`, {
      at,
      hint: "Fetch the site's present index.json. If it has none either, ask the publisher why.",
    });
    return [`${path} does not list the run`];
  }

  const { target, judgement, scorecard, publishedScore, rubricPin } = run.assessment;
  const gaps: string[] = [];
  for (const row of rows) {
    // Each is what the row says, and what the run does. A row leaves out what its publisher could not read.
    const pairs = Object.entries({
      target: [row.target, target],
      verdict: [row.verdict, judgement.verdict],
      blocker: [row.blocker === null && row.verdict ? 'none' : row.blocker, judgement.blocker ?? 'none'],
      score: [row.score, scorecard?.total ?? publishedScore],
      rungs: [spellRungs(Object.entries(row.rungs ?? {})), spellRungs(judgement.rungs)],
      rubric: [row.rubric, rubricPin],
      transcript: [row.transcript, run.files.find(({ role }) => role === 'transcript')?.sha256],
    }).filter(([, [shown]]) => shown !== null && shown !== undefined);
    for (const [key, [shown, kept]] of pairs) {
      if (kept === undefined) gaps.push(`the run gives no ${key} to hold ${path} against`);
      else if (typeof kept === 'number' ? shown !== kept : foldName(`${shown}`) !== foldName(run.scrub(`${kept}`))) {
        findings.error('published', `this run's row in ${path} differs from the run on \`${key}\``, {
          at,
          claimed: excerpt(`${shown}`, 200),
          computed: excerpt(`${kept}`, 200),
          hint: 'This run does not back what is published. Ask the publisher for the run that does.',
        });
      }
    }
    findings.detail(`this run's row in ${path} was compared on ${listOf(pairs.map(([key]) => key)) || 'nothing'}`);
    if (row.retraction && !retractionNote(run.source.attachments.corrections)) {
      const message = `${path} says that this run is retracted: ${excerpt(row.retraction.reason)}`;
      const hint = "Fetch the run's bundle from the site again, since that carries the retraction.";
      findings.warn('published-retracted', message, { at, hint });
      gaps.push(`${path} lists the run as retracted`);
    }
  }
  return gaps;
}
