import { toUtf8 } from '../schema/bytes.ts';
import { LIMITS } from '../schema/limits.ts';
import type { Severity } from '../schema/report.ts';
import { Decoder } from './decode/decoder.ts';
import type { Layer } from './decode/layer.ts';
import { type Window, Windows } from './decode/windows.ts';
import type { EarlyCopies } from './early-copies.ts';
import { isWarning, type Source, type Tier } from './hit.ts';
import { KnownSecrets } from './known.ts';
import { remembering } from './memo.ts';
import { detect } from './rules/detect.ts';
import { type Found, maskPath, Search, searchName } from './search.ts';

/** Rises whenever a rule changes what is found or how it is masked. version.test.ts holds it to that. */
export const SECRET_RULES_VERSION = 2;

/** Never holds the value. */
export interface SecretFinding {
  readonly file: string;
  readonly rule: string;
  readonly severity: Severity;
  /** A remark, such as an email address, is no secret and has none. */
  readonly tier?: Tier;
  /** Of a copy, the finding that gave its value away. A value that the operator named has none. */
  readonly copyOf?: Source;
  /** 0 if it is in the file's name. */
  readonly line: number;
  /** In bytes of the file as it is. */
  readonly offset: number;
  readonly fingerprint: string;
  readonly message: string;
}

export interface FileScan {
  readonly findings: readonly SecretFinding[];
  /** Why the file, or a part of it, could not be searched. */
  readonly unscanned?: string;
}

function findingOf(file: string, found: Found): SecretFinding {
  const { rule, tier, copyOf, line, offset, form, fingerprint } = found;
  const what = copyOf ? `a copy of what the rule ${copyOf.rule} found in ${copyOf.file}` : found.what;
  const where = line === 0 ? ", in the file's name" : form === 'packed' ? ', in packed data' : '';
  return {
    file,
    rule,
    ...(isWarning(rule) ? { severity: 'warning' } : { severity: 'error', tier }),
    ...(copyOf && { copyOf }),
    line,
    offset: line === 0 ? 0 : offset,
    fingerprint,
    message: what + where,
  };
}

export const scanOf = (path: string, found: readonly Found[], unscanned: string | undefined): FileScan => ({
  findings: found.map((one) => findingOf(path, one)),
  ...(unscanned && { unscanned }),
});

/**
 * Whether a finding fails a run that was sealed under this version of the rules. A likely secret that only later rules
 * find does not.
 */
export const isBinding = ({ severity, tier }: SecretFinding, sealedUnder: number): boolean =>
  severity === 'error' && (tier === 'certain' || sealedUnder >= SECRET_RULES_VERSION);

export const TOO_MANY = `it holds more than ${LIMITS.masksInFile} secrets`;

/** Decoded text is kept for a second search only while it is about the size of a small file. */
const MOST_KEPT = 2 ** 21;

/** Runs repeat each other's file names. */
const secretsInName = remembering((path) => searchName(path, detect));

/** Searches one file's name and bytes in bounded memory. Each value found is added to `known`, unless it is waived. */
export class SecretScanner {
  /** In the name, then in the bytes. */
  readonly found: Found[] = [];
  /** The path, with the secrets that the rules see in it masked. */
  readonly path: string;
  readonly decoder = new Decoder();
  /** After `finish`, the whole of a small file with its layers. */
  decoded: { readonly window: Window; readonly layers: readonly Layer[] } | undefined;
  readonly #known: KnownSecrets;
  readonly #waived: ReadonlySet<string> | undefined;
  readonly #early: EarlyCopies | undefined;
  readonly #windows = new Windows();
  readonly #search: Search;

  constructor(path: string, known: KnownSecrets, waived?: ReadonlySet<string>, early?: EarlyCopies) {
    const named = secretsInName(path);
    this.path = maskPath(path, named);
    this.#known = known;
    this.#waived = waived;
    this.#early = early;
    this.#search = new Search(this.path, detect);
    this.#record(named);
  }

  /** The decoding limit that the file passes. */
  get limit(): string | undefined {
    return this.#search.overflowed ? TOO_MANY : this.decoder.coverage.limit;
  }

  push(chunk: Uint8Array): void {
    for (const window of this.#windows.push(chunk)) {
      const layers = this.decoder.layers(window);
      // A decoder must be shown the first window, to know the kind of file, and every window of a packed one.
      const early = window.base > 0 && !this.decoder.binary ? this.#early : undefined;
      this.#record(this.#search.next(window, early?.watch(window, layers) ?? layers));
    }
  }

  finish(): FileScan {
    const window = this.#windows.finish();
    this.#record(this.#search.next(window, this.#keepingLayers(window)));
    return scanOf(this.path, this.found, this.limit ?? this.decoder.coverage.gap);
  }

  *#keepingLayers(window: Window): Generator<Layer> {
    const layers: Layer[] = [];
    let size = 0;
    try {
      for (const layer of this.decoder.layers(window)) {
        size += layer.text.length;
        if (size <= MOST_KEPT) layers.push(layer);
        yield layer;
      }
    } finally {
      if (window.base === 0 && size <= MOST_KEPT) this.decoded = { window, layers };
    }
  }

  #record(list: readonly Found[]): void {
    for (const found of list) {
      const { rule, tier, fingerprint, values } = found;
      const secret = !isWarning(rule) && !this.#waived?.has(fingerprint);
      const from = { file: this.path, rule, fingerprint };
      if (secret && !found.inCode) for (const value of values) this.#known.learn(value, { tier, from });
      this.found.push({ ...found, values: [] });
    }
  }
}

/** The secrets in a short text that is no file, such as the reason for a waiver. `label` names it in findings. */
export function scanText(label: string, text: string): readonly SecretFinding[] {
  const scanner = new SecretScanner(label, new KnownSecrets());
  scanner.push(toUtf8(text));
  return scanner.finish().findings;
}
