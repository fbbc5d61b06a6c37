// A target's latest run as a small picture, for another site to show.
import { showHidden } from '../../evidence/hidden.ts';
import { excerpt } from '../../schema/words.ts';
import { html } from '../html.ts';
import { titleOf, verdictOf } from './cells.ts';
import type { Target } from './targets.ts';
import { xmlOf } from './xml.ts';

const COLOURS = {
  name: '#3c444c',
  plain: '#5a636c',
  claim: '#235a97',
  good: '#1a6b41',
  open: '#855600',
  bad: '#b0261e',
};
const [HEIGHT, PADDING] = [20, 7];

type Part = readonly [words: string, colour: string];

/** Only the audit's part is green: it is the evidence that was verified, not the target. */
function partsOf({ name, standing }: Target): Part[] {
  const target: Part = [excerpt(titleOf(name), 32), COLOURS.name];
  const latest = standing.at(-1);
  if (!latest) return [target, ['no standing run', COLOURS.plain]];
  const { outcome, level, score } = latest;
  if (outcome === 'failed') return [target, ['audit failed', COLOURS.bad]];
  return [
    target,
    [score === null ? verdictOf(latest) : `${verdictOf(latest)} ${score}`, COLOURS.claim],
    outcome === 'verified' ? [`audit verified · ${level}`, COLOURS.good] : ['audit incomplete', COLOURS.open],
  ];
}

export const badgeWords = (target: Target): string =>
  partsOf(target)
    .map(([words]) => words)
    .join(', ');

/** The reader's font is not known. So this is a guess, and `textLength` fits the text to it. */
function widthOf(words: string): number {
  const widths = Array.from(showHidden(words), (character) => {
    if (/[ .,:'fijlrt-]/.test(character)) return 4;
    return /[mwMW]|[^\0-\u2000]/.test(character) ? 10.5 : 6.8;
  });
  return Math.round(widths.reduce((sum, width) => sum + width, 0));
}

export function badgeOf(target: Target): string {
  let width = 0;
  const parts = partsOf(target).map(([words, colour]) => {
    const [x, length] = [width, widthOf(words)];
    width += length + 2 * PADDING;
    return html`<rect x="${x}" width="${width - x}" height="${HEIGHT}" fill="${colour}"/><text x="${x + PADDING}" y="14" textLength="${length}" lengthAdjust="spacingAndGlyphs">${words}</text>\n`;
  });
  return xmlOf(html`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${HEIGHT}" role="img">
<title>${badgeWords(target)}</title>
<clipPath id="corners"><rect width="${width}" height="${HEIGHT}" rx="4"/></clipPath>
<g clip-path="url(#corners)" fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
${parts}</g>
</svg>`);
}
