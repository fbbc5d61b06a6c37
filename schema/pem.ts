// The textual armour of RFC 7468.
import { fromBase64, toBase64 } from './bytes.ts';

export interface PemBlock {
  readonly label: string;
  /** Nothing if the block has no end, or its body is not base64. */
  readonly bytes: Uint8Array | undefined;
}

export function encodePem(label: string, bytes: Uint8Array): string {
  return `-----BEGIN ${label}-----\n${toBase64(bytes).replace(/.{1,64}/g, '$&\n')}-----END ${label}-----\n`;
}

/** Text around the blocks is ignored. A secret store may have turned the line breaks into spaces, or into `\n`. */
export function readPem(text: string): PemBlock[] {
  return text
    .split('-----BEGIN ')
    .slice(1)
    .map((block) => {
      const [label = '', body = '', end] = block.split('-----', 3);
      return { label, bytes: end === `END ${label}` ? fromBase64(body.replace(/\s|\\[nr]/g, '')) : undefined };
    });
}
