import { readLogLine } from '../../evidence/proxy/line.ts';
import type { Recording } from '../../evidence/recording.ts';
import type { Run } from '../../evidence/run.ts';
import type { RunFile } from '../../evidence/run-file.ts';
import { findStepLines } from '../../evidence/steps/line.ts';
import type { Step } from '../../evidence/steps/steps.ts';
import { decodeFile } from '../../schema/body.ts';
import type { Exchange } from '../../schema/exchange.ts';
import { stepFinder } from '../../schema/step-name.ts';
import { excerpt, formatSize } from '../../schema/words.ts';
import { findAddresses, findHidden } from '../../verifiers/safety/patterns.ts';
import { formatStepLine } from '../step/line.ts';
import { citing, fence, LONGEST_MARK, type Section, span } from './markdown.ts';

const LONGEST_QUOTE = 8 * 1024;
const LONGEST_URL = 300;

const addressesModel = (text: string): boolean => !findAddresses(text).next().done;

/** Why text from a step cannot stand in the transcript, where the target's words must not pass for the operator's. */
function objectionTo(text: string): string | undefined {
  if (text.length > LONGEST_QUOTE) return `it is over ${formatSize(LONGEST_QUOTE)}`;
  if (findHidden(text, 1).length > 0) return 'it holds characters that do not print';
  if (addressesModel(text)) return 'it seems to address a model';
  const posing =
    text.includes('`'.repeat(LONGEST_MARK)) ||
    findStepLines(text).length > 0 ||
    text.split('\n').some((line) => line.startsWith('$ ') || readLogLine(line));
  return posing ? 'it could be mistaken for a part of this transcript' : undefined;
}

/** The text, or a line that says why not and where it is. */
function quote(what: string, text: string | undefined, path: string): string {
  const objection = text === undefined ? 'it is binary or very large' : objectionTo(text);
  return objection ? `(${what} not shown: ${objection}; see ${path})` : (text ?? '').trimEnd();
}

const infoFor = (quoted: string, source: string | undefined): string =>
  source === undefined || /^\(\w+ not shown: .*\)$/.test(quoted) ? '' : citing(source);

/** The whole of the file that `step` kept it in or, for a step that was kept some other way, what its files hold. */
function bodyOf(response: Exchange, kept: RunFile | undefined): string {
  if (kept?.state === 'withheld') return `(body not shown: ${kept.path} is withheld from the archive)`;
  if (kept) return quote('body', decodeFile(kept)?.text, kept.path);
  return response.body ? quote('body', response.body.text, response.body.place.file) : '';
}

/** Shows the result of a step that has no status. Most of an agent's tools give none. */
function resultBlocks({ label, response }: Step): string[] {
  if (response?.origin !== 'agent-log') return ['This step did not finish, or its status was not kept.'];
  const text = response.body?.text ?? '';
  if (text.trim() === '') return ['The log holds no result of it that could be evidence.'];
  const objection = objectionTo(text);
  return [objection ? `Its result is not shown: ${objection}.` : fence(text, citing(label))];
}

function ranOutside({ at }: Step, recording: Recording | undefined): boolean {
  const during = (up: string, down = up) => at === undefined || (Date.parse(up) <= at && at <= Date.parse(down));
  return recording !== undefined && !recording.lifetimes.some(({ up, end }) => during(up, end?.down));
}

/** Over plain HTTP a refusal comes back as a response, and a 403 could be judged as the target's. */
const isProxysAnswer = ({ response }: Step): boolean =>
  response?.headers.some(({ name, value }) => name === 'server' && /^(?:tinyproxy|probeseal-proxy)\//.test(value)) ??
  false;

/** What the proxy captured of a step, beyond the answer that the step's own files give. */
function capturedBlocks({ captures, own, response }: Step): string[] {
  const shown = own?.status === undefined ? undefined : response?.place;
  return captures.flatMap(({ method, url, status, body, place, record }) => {
    // With no files of its own, a step's line is that of its last request.
    const request = !own && place === response?.place ? 'it' : span(excerpt(`${method} ${url}`, LONGEST_URL));
    const [lead, path] = [`The proxy captured ${request} as ${span(place.file)}`, body?.place.file ?? ''];
    if (!status)
      return [`${lead}, with no answer: ${span(excerpt(record.error ?? 'it was never ended', LONGEST_URL))}.`];
    const notes = body?.cut ? [`${span(path)} is not the whole body: its record says why.`] : [];
    if (place === shown) return notes;
    const isQuotable = body?.text?.trim() && !objectionTo(body.text);
    const answer = isQuotable ? [fence(body?.text ?? '', citing(path))] : [];
    return [`${lead}, with status ${status}${isQuotable ? ':' : '.'}`, ...answer, ...notes];
  });
}

/** `source` is the name to cite the step by. */
function stepSection(
  step: Step,
  source: string | undefined,
  files: readonly RunFile[],
  recording?: Recording,
): Section {
  const { label } = step;
  const response = step.own ?? step.response;
  const own = (extension: string) => files.find(({ path }) => path === `${label}.${extension}`);
  const [record, errors] = [own('step'), own('err')];
  const answered = response?.exit !== undefined || response?.status !== undefined;
  const command = response?.command ?? (record && /^\$ (.*)/.exec(decodeFile(record)?.text ?? '')?.[1]);
  // A line of a command must not pass for its output.
  const prompt = command
    ? [`$ ${quote('command', command.replaceAll('\n', ' ⏎ '), record?.path ?? response?.place.file ?? label)}`]
    : [];
  if (!answered) {
    const blocks = [...prompt.map((line) => fence(line)), ...resultBlocks(step), ...capturedBlocks(step)];
    return { title: `Step ${label}`, blocks };
  }
  const body = step.own ? bodyOf(response, record && (own('body') ?? own('out'))) : '';
  const lines = [...prompt, formatStepLine(label, response), body];
  const failure = response.exit && errors?.size ? quote('stderr', decodeFile(errors)?.text, errors.path) : '';
  return {
    title: `Step ${label}`,
    blocks: [
      fence(lines.filter(Boolean).join('\n'), infoFor(body, source)),
      ...(errors && failure
        ? [`Its stderr, from ${span(errors.path)}:`, fence(failure, infoFor(failure, errors.path))]
        : []),
      ...capturedBlocks(step),
      ...(isProxysAnswer(step) ? ['Its headers say that the proxy gave this answer: see the egress log.'] : []),
      ...(ranOutside(step, recording) ? ['This step ran outside the sandbox, so no log covers it.'] : []),
    ],
  };
}

export function stepSections({ steps, files }: Run, recording: Recording | undefined): Section[] {
  const find = stepFinder(steps);
  // As a citation, a label such as `7` or `none` means something else. The step's line still ties its fence to it.
  const isCitable = (step: Step) => find(step.label) === step && step.label.toLowerCase() !== 'none';
  return steps.map((step) => stepSection(step, isCitable(step) ? step.label : undefined, files, recording));
}
