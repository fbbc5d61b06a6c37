// Finds where a transcript names the run's steps and files. What the folder holds is looked up; no layout is parsed.

import type { Exchange } from '../../schema/exchange.ts';
import { baseName } from '../../schema/paths.ts';
import { foldStepName, parseLabel, stepFinder } from '../../schema/step-name.ts';
import { append } from '../groups.ts';
import type { RunFile } from '../run-file.ts';
import type { Step } from '../steps/steps.ts';
import type { Range } from '../transcript/blocks.ts';
import type { Source, Sources } from './sources.ts';

/** What a name stands for. With no `sources`, nothing of it is stored. */
export interface Named {
  readonly name: string;
  readonly step?: Step | undefined;
  /** It names a file or an address, and not a step. */
  readonly isFile: boolean;
  readonly sources: readonly Source[];
}

export type Mention = Named & Range;

const CANDIDATE = /https?:\/\/[^\s`'"<>()|]{1,400}|\bsteps? #?\d{1,3}[a-z]?(?![\w-]|\.\d)|[\w~][\w./~@+-]{0,200}/gi;
const LABEL = /^(?:step[-_]?\d{1,3}[a-z]?(?:[-_]|$)|\d{1,3}[a-z]?[-_][a-z])/i;
const MOST_NAMESAKES = 16;
const addressOf = (url: string): string => url.replace(/#.*/, '').replace(/\/$/, '');

export class Names {
  readonly #sources: Sources;
  readonly #findStep: (label: string) => Step | undefined;
  /** By each end of its path that starts after a slash. */
  readonly #files = new Map<string, RunFile[]>();
  readonly #stepOfFile = new Map<RunFile, Step>();
  readonly #addresses = new Map<string, Exchange[]>();
  readonly #named = new Map<Step, Named>();
  readonly #highest: number;

  constructor(files: readonly RunFile[], steps: readonly Step[], exchanges: readonly Exchange[], sources: Sources) {
    this.#sources = sources;
    this.#findStep = stepFinder(steps);
    this.#highest = steps.reduce((most, { number }) => Math.max(most, Number.parseInt(number, 10)), 0);
    for (const file of files)
      for (const end of new Set([file.path, baseName(file.path)])) append(this.#files, end, file);
    for (const step of steps) for (const file of step.files) this.#stepOfFile.set(file, step);
    for (const exchange of exchanges) if (exchange.url) append(this.#addresses, addressOf(exchange.url), exchange);
  }

  ofStep(step: Step): Named {
    const named = this.#named.get(step) ?? {
      name: step.label,
      step,
      isFile: false,
      sources: this.#sources.ofStep(step),
    };
    this.#named.set(step, named);
    return named;
  }

  /** A label, a number or a step's bare name. */
  step(label: string): Named | undefined {
    const step = this.#findStep(label);
    return step && this.ofStep(step);
  }

  /** A path or, since a folder may have been moved or flattened since, the name of a file. */
  file(path: string): Named | undefined {
    const bare = path.replace(/^\.\//, '');
    const namesakes = (this.#files.get(bare) ?? this.#files.get(baseName(bare)))?.slice(0, MOST_NAMESAKES);
    if (!namesakes) return undefined;
    const [file, rival] = namesakes.filter((one) => one.path === bare || !namesakes.some(({ path }) => path === bare));
    const sources = (rival ? namesakes : [file as RunFile]).flatMap((one) => this.#sources.ofPath(one.path));
    return { name: bare, step: file && this.#stepOfFile.get(file), isFile: true, sources };
  }

  /** Each name in a text, in order. A label that no step has is among them, since it may be of a step with no file. */
  *mentionsIn(text: string): Generator<Mention> {
    for (const { 0: written, index: start } of text.matchAll(CANDIDATE)) {
      if (!/[\d.]/.test(written)) continue;
      const word = written.replace(/[.,:;/-]+$/, '');
      const setOff = /(?:^|[\n`[|]|step)\s{0,4}$/i.test(text.slice(Math.max(0, start - 8), start));
      const named = /^https?:/i.test(word) ? this.#address(word) : this.#word(word, setOff);
      if (named) yield { ...named, start, end: start + word.length };
    }
  }

  #address(url: string): Named | undefined {
    const exchanges = this.#addresses.get(addressOf(url))?.slice(-MOST_NAMESAKES) ?? [];
    const sources = exchanges.flatMap((exchange) => this.#sources.ofExchange(exchange));
    return sources.length > 0 ? { name: url, isFile: true, sources } : undefined;
  }

  #word(word: string, setOff: boolean): Named | undefined {
    if (/^steps? /i.test(word)) return this.step(word.replace(/^\D+/, ''));
    const file = word.includes('.') ? this.file(word) : undefined;
    const label = file || !LABEL.test(word) ? undefined : parseLabel(word);
    if (!label) return file;
    const named = this.step(word);
    if (named) return named;
    // "A 30-day trial" has a label's shape, so one that is not the folder's must be padded, or set off and in sequence.
    const inSequence = Number.parseInt(label.number, 10) <= this.#highest + 3;
    if (!word.startsWith('0') && !(setOff && inSequence)) return undefined;
    const namesake = this.step(label.number);
    const [one, other] = [foldStepName(label.name), foldStepName(namesake?.step?.name ?? '')];
    const shortened = namesake && (one.includes(other) || other.includes(one));
    return shortened ? namesake : { name: word, isFile: false, sources: [] };
  }
}
