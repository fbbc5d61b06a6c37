import { isBase64Mask } from '../formats/base64.ts';
import { maskOfLength, NUMBER_MASK, TEXT_MASKS } from '../mask.ts';

const isMaskText = (text: string): boolean =>
  text === NUMBER_MASK ||
  text === maskOfLength(text.length) ||
  TEXT_MASKS.includes(text.replace(/^"(.*)"$/, '$1').replace(/-\d{1,6}(?=.$)/, '')) ||
  isBase64Mask(text);

/** Whether bytes are a mask and nothing else. */
export const isMask = (bytes: Uint8Array): boolean =>
  bytes.length > 0 &&
  ['utf-8', 'utf-16le', 'utf-16be'].some((form) =>
    isMaskText(new TextDecoder(form, { ignoreBOM: true }).decode(bytes)),
  );
