import type { Html } from '../html.ts';

/** `html` escapes as XML does and spells out controls. That leaves two characters that XML forbids. */
export const xmlOf = (markup: Html): string =>
  `<?xml version="1.0" encoding="utf-8"?>\n${`${markup}`.replace(/[\ufffe\uffff]/g, '\ufffd')}\n`;
