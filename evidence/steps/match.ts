// Masks in a stored string.

const MASK_WORD = 'redacted|masked|removed|hidden|elided|omitted|truncated|snip';
const MASK = String.raw`[[(<{][^[\]()<>{}]{0,40}(?:${MASK_WORD})[^[\]()<>{}]{0,40}[\])>}]`;
/** As the store writes it, or as an operator did before sealing. A bare ellipsis in a response is the target's own. */
const STORED_GAP = new RegExp(String.raw`(?:…|\.\.\.|%E2%80%A6)?${MASK}`, 'i');
/** What follows is taken to be left out. */
const MOST_PIECES = 200;

export const hasMask = (text: string): boolean => STORED_GAP.test(text);

/** What a stored text still shows, between its masks. */
export const unmaskedParts = (text: string): string[] => text.split(STORED_GAP, MOST_PIECES);
