import type { Content } from '../../schema/bytes.ts';
import type { Mask } from '../../schema/manifest.ts';
import { isWarning } from '../hit.ts';
import type { KnownSecrets } from '../known.ts';
import type { Scanned } from '../scan-files.ts';
import type { Found } from '../search.ts';

export interface MaskingContext {
  /** Where a value goes that comes to light only once its neighbours are masked. */
  readonly known: KnownSecrets;
  /** Fingerprints of findings to leave as they are. */
  readonly waived: ReadonlySet<string>;
  /** Masks inside packed data that a text holds in base64. Nothing if that cannot be done. */
  readonly maskPacked?: (bytes: Uint8Array) => Promise<Masked | undefined>;
}

export interface Masked {
  readonly content: Content;
  readonly masks: Mask[];
  /** What the masks hide. */
  readonly marks: readonly Found[];
  /** Of `content`. */
  readonly scan: Scanned;
  /** Each mask is as long as what it replaces, since the file states its lengths. */
  readonly keepsLength?: boolean;
}

export interface Unmaskable {
  /** A clause about the file, which never quotes it. */
  readonly why: string;
  readonly marks: readonly Found[];
}

/** What to mask in a file's name and bytes. Copies come last, so that a mask takes the rule of the finding itself. */
export const toMask = ({ found, overlapping }: Scanned, waived: ReadonlySet<string>): Found[] =>
  [...found, ...overlapping]
    .filter(({ rule, fingerprint }) => !isWarning(rule) && !waived.has(fingerprint))
    .sort((a, b) => Number(a.rule === 'known-value') - Number(b.rule === 'known-value'));

export const toMaskInBytes = (file: Scanned, waived: ReadonlySet<string>): Found[] =>
  toMask(file, waived).filter(({ line }) => line > 0);
