// Finds where a transcript names the run's steps and files. What the folder holds is looked up; no layout is parsed.

import type { Exchange } from '../../schema/exchange.ts';
import { baseName } from '../../schema/paths.ts';
import { foldStepName, parseLabel, stepFinder } from '../../schema/step-name.ts';
import { lazily, onceForEach } from '../../secrets/memo.ts';
import { before, eachMatch } from '../../secrets/patterns.ts';
import { append } from '../groups.ts';
import type { RunFile } from '../run-file.ts';
import { requestOf } from '../steps/entries.ts';
import { labelsOf, type StepLabels } from '../steps/line.ts';
import type { Step } from '../steps/steps.ts';
import type { Range } from '../transcript/blocks.ts';
import type { Source, Sources } from './sources.ts';

/** What a name stands for. */
export interface Named {
  readonly name: string;
  readonly step: Step | undefined;
  /** It names a file or an address, and not a step. */
  readonly isFile: boolean;
  sources(): readonly Source[];
}

/** A name of which nothing is stored. */
export const unstored = (name: string, isFile = false): Named => ({ name, step: undefined, isFile, sources: () => [] });

export type Mention = Named & Range;

const CANDIDATE = /https?:\/\/[^\s`'"<>()|]{1,400}|\bsteps? #?\d{1,3}[a-z]?(?![\w-]|\.\d)|[\w~][\w./~@+-]{0,200}/gi;
const LABEL = /^(?:step[-_]?\d{1,3}[a-z]?(?:[-_]|$)|\d{1,3}[a-z]?[-_][a-z])/i;
/** What follows a step's name where the name alone could be an ordinary word. */
const OUTCOME_FOLLOWS =
  /^`? ?(?:[→⇒]|[-=]>|(?:returned|answered|responded|http=|exit=)|[:(] ?(?:HTTP |[1-5]\d\d\b|[A-Z]{3,6} \/))/;
const GIVES_A_STATUS = /^`? ?(?:[→⇒]|[-=]>|returned|answered|http=) ?(?:HTTP )?[1-5]\d\d\b/;
/** What the names of `q1-faq` and `q2-order`, or of `A-terms` and `B-token`, have in common. */
const seriesOf = (name: string): string | undefined =>
  /^(?:[a-z]{1,8}\d{1,3}|[A-Z])[-_](?=[a-z])/.exec(name)?.[0].replace(/\d+|[A-Z]/, '#');
const REQUEST = /\b([A-Z]{3,7})[ `|]{1,6}(?:https?:\/\/[^\s/]{1,200})?(\/[^\s?`|]{0,400})/g;
const MOST_OF_ONE_NAME = 16;
const isSamePath = (one: string, other: string): boolean =>
  one.endsWith(`/${other}`) || (other.endsWith(`/${one}`) && !/^\/[^/]*$|^[^/]+\.[a-z]+\//.test(other));
const addressOf = (url: string): string => url.replace(/#.*/, '').replace(/\/$/, '');

function stepsByRequest(steps: readonly Step[]): Map<string, Step[]> {
  const byRequest = new Map<string, Step[]>();
  for (const step of steps) {
    const request = requestOf(step.command);
    if (request) append(byRequest, `${request.method} ${request.path.replace(/\?.*/, '')}`, step);
  }
  return byRequest;
}

export class Names {
  readonly labels: StepLabels;
  readonly #sources: Sources;
  readonly #findStep: (label: string) => Step | undefined;
  /** By path, and by the last part of it. */
  readonly #files = new Map<string, RunFile[]>();
  readonly #stepOfFile = new Map<RunFile, Step>();
  readonly #addresses = new Map<string, Exchange[]>();
  /** By method and path. */
  readonly #requests: () => ReadonlyMap<string, Step[]>;
  readonly #highest: number;
  readonly #series: ReadonlySet<string>;
  readonly #hasBareNames: boolean;

  constructor(files: readonly RunFile[], steps: readonly Step[], exchanges: readonly Exchange[], sources: Sources) {
    this.labels = labelsOf(steps);
    this.#sources = sources;
    this.#findStep = stepFinder(steps);
    this.#highest = steps.reduce((most, { number }) => Math.max(most, Number.parseInt(`0${number}`, 10)), 0);
    this.#series = new Set(steps.flatMap(({ number, name }) => (!number && seriesOf(name)) || []));
    this.#hasBareNames = steps.some(({ number }) => !number);
    for (const file of files)
      for (const end of new Set([file.path, baseName(file.path)])) append(this.#files, end, file);
    for (const step of steps) for (const file of step.files) this.#stepOfFile.set(file, step);
    this.#requests = lazily(() => stepsByRequest(steps));
    for (const exchange of exchanges) if (exchange.url) append(this.#addresses, addressOf(exchange.url), exchange);
  }

  readonly ofStep = onceForEach(
    (step: Step): Named => ({
      name: step.label,
      step,
      isFile: false,
      sources: lazily(() => this.#sources.ofStep(step)),
    }),
  );

  /** A label, a number or a step's bare name. */
  step(label: string): Named | undefined {
    const step = this.#findStep(label);
    return step && this.ofStep(step);
  }

  /** A path, or its end. The run's folder may have lain in another when the transcript was written. */
  file(path: string): Named | undefined {
    const bare = path.replace(/^\.\//, '');
    const sameName = (
      this.#files.get(bare) ?? this.#files.get(baseName(bare))?.filter((one) => isSamePath(one.path, bare))
    )?.slice(0, MOST_OF_ONE_NAME);
    if (!sameName?.length) return undefined;
    const [file, second] = sameName.filter((one) => one.path === bare || !sameName.some(({ path }) => path === bare));
    const sources = lazily(() => (second ? sameName : [file as RunFile]).flatMap((one) => this.#sources.ofFile(one)));
    return { name: bare, step: file && this.#stepOfFile.get(file), isFile: true, sources };
  }

  /** Each name in a text, in order. A label that no step has is among them, since it may be of a step with no file. */
  *mentionsIn(text: string): Generator<Mention> {
    for (const { 0: written, index: start } of eachMatch(CANDIDATE, text)) {
      const word = written.replace(/[.,:;/-]+$/, '');
      const end = start + word.length;
      const named = /^https?:/i.test(word)
        ? this.#address(word)
        : (this.#word(word, text, start) ?? this.#bareName(word, text, start));
      if (named) yield { name: named.name, step: named.step, isFile: named.isFile, sources: named.sources, start, end };
    }
  }

  /** For each request in a text, such as `POST /v1/keys`, the step that made it, if only one did. */
  requestsIn(text: string): Named[] {
    return [...text.matchAll(REQUEST)].flatMap(([, method, path = '']) => {
      const [step, second] = this.#requests().get(`${method} ${path.replace(/[.,:;)]+$/, '')}`) ?? [];
      return step && !second ? this.ofStep(step) : [];
    });
  }

  /** A name with no number may be any word, so it counts only where it is set off, or followed as a step's name is. */
  #bareName(word: string, text: string, start: number): Named | undefined {
    const after = text.slice(start + word.length, start + word.length + 24);
    const hasOutcome = OUTCOME_FOLLOWS.test(after);
    if (!(hasOutcome || this.#hasBareNames) || word.includes('/')) return undefined;
    const lead = before(text, start, 8);
    const isCode = lead.endsWith('`') && after.startsWith('`');
    const isAlone = /(?:^|\n)\W{0,4}$/.test(lead) && /^\W{0,4}(?:$|\n)|^:/.test(after);
    if (!(hasOutcome || isCode || isAlone || /[\d_-]/.test(word))) return undefined;
    const named = /^\d/.test(word) ? undefined : this.step(word);
    if (named) return hasOutcome || !named.step?.number ? named : undefined;
    const isLikeTheOthers =
      this.#series.has(seriesOf(word) ?? '') || (this.#hasBareNames && isCode && GIVES_A_STATUS.test(after));
    return isLikeTheOthers && !word.includes('.') && !/^[A-Z]+$/.test(word) ? unstored(word) : undefined;
  }

  #address(url: string): Named | undefined {
    const exchanges = this.#addresses.get(addressOf(url))?.slice(-MOST_OF_ONE_NAME) ?? [];
    const sources = exchanges.flatMap((exchange) => this.#sources.ofExchange(exchange));
    return sources.length > 0 ? { name: url, step: undefined, isFile: true, sources: () => sources } : undefined;
  }

  #word(word: string, text: string, start: number): Named | undefined {
    if (!/[\d.]/.test(word)) return undefined;
    if (/^steps? /i.test(word)) return this.step(word.replace(/^\D+/, ''));
    const file = word.includes('.') ? this.file(word) : undefined;
    const label = file || !LABEL.test(word) ? undefined : parseLabel(word);
    if (!label) return file;
    const named = this.step(word);
    if (named) return named;
    // "A 30-day trial" has a label's shape, so one that is not the folder's must be padded, or set off and in sequence.
    const inSequence = Number.parseInt(label.number, 10) <= this.#highest + 3;
    const setOff = /(?:^|[\n`[|]|step)\s{0,4}$/i.test(before(text, start, 8));
    if (!word.startsWith('0') && !(setOff && inSequence)) return undefined;
    const sameNumber = this.step(label.number);
    const one = foldStepName(label.name);
    const other = foldStepName(sameNumber?.step?.name ?? '');
    const shortened = sameNumber && (one.includes(other) || other.includes(one));
    return shortened ? sameNumber : unstored(word);
  }
}
