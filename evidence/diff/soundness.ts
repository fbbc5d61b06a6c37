// What a reader of a diff must know about the runs themselves.
import { runIdOf } from '../../schema/cid.ts';
import type { Run } from '../run.ts';

/** Whatever shows that the bytes at hand are not the ones that were sealed. */
export function damageOf({ id, source, manifestFaults, files }: Run): string[] {
  return [
    ...source.faults,
    ...manifestFaults,
    ...(runIdOf(source.manifestBytes) === id ? [] : ['the manifest does not hash to the run id']),
    ...files.flatMap(({ path, state }) => (state === 'damaged' || state === 'missing' ? `${path} is ${state}` : [])),
  ];
}

/** Reasons to doubt a run whose bytes are sound. Only an audit finds them all. */
export function doubtsOf({ source, files, entry, rubrics, assessment }: Run): string[] {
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
