import { platform } from '#platform';
import { toUtf8 } from '../schema/bytes.ts';
import { unescaped, unescaping } from './decode/escapes.ts';
import { plainLayer } from './decode/layer.ts';
import type { Detector, Tier } from './hit.ts';
import { MASK, maskText } from './mask.ts';
import { detach } from './memo.ts';
import { NeedleIndex } from './needle-index.ts';
import { isWorthSeeking, needlesOf, type Provenance } from './needles.ts';

/** The secret values of one run. They stay in memory, and nothing returns them. */
export class KnownSecrets {
  readonly #values = new Map<string, Tier>();
  /** An audit learns values and may never seek them, so they are indexed on demand. */
  readonly #pending: [string, Provenance][] = [];
  #index: NeedleIndex | undefined;
  #revision = 0;

  /** `named` are values that the operator says are secret, whatever they look like. */
  constructor(named: readonly string[] = []) {
    for (const value of named) this.learn(platform.latin1(toUtf8(value.trim())), { tier: 'certain' });
  }

  get size(): number {
    return this.#values.size;
  }

  /** Rises whenever there is more to seek. */
  get revision(): number {
    return this.#revision;
  }

  /** Takes a value with one character for each byte. One that is too common to mask safely is ignored. */
  learn(written: string, provenance: Provenance): void {
    for (const value of [written, unescaped(written)]) {
      const tier = this.#values.get(value);
      if (tier === 'certain' || tier === provenance.tier || !isWorthSeeking(value, provenance)) continue;
      const copy = detach(value);
      this.#values.set(copy, provenance.tier);
      this.#pending.push([copy, provenance]);
      this.#revision++;
    }
  }

  /** The copies of known values in a text, encoded ones too, and long fragments of those that are certain. */
  readonly detect: Detector = (text) => {
    if (this.#values.size === 0) return [];
    this.#index ??= new NeedleIndex();
    for (const [value, provenance] of this.#pending.splice(0)) {
      for (const needle of needlesOf(value, provenance).slice(0, this.#index.full ? 1 : undefined))
        this.#index.add(needle);
    }
    return this.#index.search(text);
  };

  /** Masks every known value in a piece of text. Cheap when none is known. */
  scrub(text: string): string {
    if (this.#values.size === 0 || text.length < 6) return text;
    const decoded = unescaping(plainLayer(text)).result();
    const escaped = decoded ? this.detect(decoded.text).flatMap((hit) => decoded.locate(hit) ?? []) : [];
    return maskText(text, [...this.detect(text), ...escaped], MASK);
  }
}
