// Puts what a judgement cites beside it. Whether the citation is apt is the reader's to judge.
import { type Proof, profileNoteOf } from '../../evidence/proof.ts';
import type { Run } from '../../evidence/run.ts';
import type { Citation } from '../../rubric/conditions/outcome.ts';
import type { Span } from '../../schema/body.ts';
import { equalBytes, toUtf8 } from '../../schema/bytes.ts';
import { placeOf, plural, shortDigest } from '../../schema/words.ts';
import { scrubDeep } from '../../secrets/scrub.ts';
import { type Content, type Html, html } from '../html.ts';
import { badge, notice } from './badge.ts';
import { atMost, code, folded, list } from './parts.ts';
import { linkTo, type ShownRun } from './shown-run.ts';

const MOST_CONDITIONS = 20;

const RESULTS = {
  true: badge('good', 'holds'),
  false: badge('bad', 'false'),
  unchecked: badge('open', 'untested'),
};

/** A citation is shown without its markup or escapes. It has a length in the file only if it stands there as it is. */
export function spanOfCitation({ files }: Run, { file, line, offset, text }: Citation): Partial<Span> {
  const cited = toUtf8(text);
  const stored = files.find(({ path }) => path === file)?.bytes?.subarray(offset, offset + cited.length);
  return { file, line, offset, length: stored && equalBytes(stored, cited) ? cited.length : undefined };
}

const citationView = (shownRun: ShownRun, cited: Citation): Html =>
  html`<pre>${cited.before}<mark class="cited">${cited.text}</mark>${cited.after}</pre>
<p class="muted">${linkTo(shownRun, spanOfCitation(shownRun.run, cited), shownRun.run.scrub(placeOf(cited) ?? ''))}</p>`;

const conditionView = (shownRun: ShownRun, { source, condition, result, why, cited }: Proof): Html =>
  html`<div class="proof"><p>${RESULTS[result]} ${code(condition)}${source === 'requires' && html` <span class="muted">The rubric requires it.</span>`}</p>
${cited ? citationView(shownRun, cited) : html`<p class="muted">${why}</p>`}</div>`;

/** One click opens it. With `mustHold`, it is open already if a condition does not. */
export function proofView(shownRun: ShownRun, proof: readonly Proof[], mustHold = true): Html {
  if (proof.length === 0) return html`<div class="uncited">Cites no evidence</div>`;
  const holding = proof.filter(({ result }) => result === 'true').length;
  const conditions = (shown: Proof[]) => shown.map((one) => conditionView(shownRun, one));
  return folded(
    `Evidence: ${holding} of ${plural(proof.length, 'condition')} ${holding === 1 ? 'holds' : 'hold'}`,
    atMost(MOST_CONDITIONS, proof, conditions, 'probeseal explain'),
    mustHold && holding < proof.length,
  );
}

export function profileNotice(shownRun: ShownRun): Content {
  const profile = scrubDeep(profileNoteOf(shownRun.run), shownRun.run.scrub);
  if (!profile) return false;
  const { path, sha256, rules } = profile;
  return notice(
    'info',
    html`This run is read through the publisher's profile, ${linkTo(shownRun, { file: path }, path)} (${code(shortDigest(sha256))}).
${rules.length > 0 && html`These rules are the publisher's own, and are not in the rubric:${list(rules)}`}`,
  );
}
