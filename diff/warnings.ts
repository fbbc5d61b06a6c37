import type { Run } from '../evidence/run.ts';

/** Reasons to doubt a run whose bytes are sound. Only an audit finds them all. */
export function warningsAbout({ source, files, entry, rubrics, assessment }: Run): string[] {
  const { publishedScore, scorecard, rubricPin } = assessment;
  const pin = entry?.value.transcript?.sha256?.toLowerCase();
  const transcript = files.find(({ role }) => role === 'transcript');
  const total = scorecard?.total ?? publishedScore;
  const doubts = [
    ...source.attachments.corrections.map((entry) => entry.kind === 'retract' && `it was retracted: ${entry.reason}`),
    ...files.map(({ path, state }) => (state === 'purged' || state === 'withheld') && `${path} was ${state}`),
    pin && transcript && pin !== transcript.sha256 && `${transcript.path} is not the transcript that its entry pins`,
    ...rubrics.map(({ path, sha256 }) => rubricPin && sha256 !== rubricPin && `${path} is not the rubric that it pins`),
    publishedScore !== undefined && publishedScore !== total && `it publishes ${publishedScore}, but scores ${total}`,
  ];
  return doubts.flatMap((doubt) => doubt || []);
}
