import { platform } from '#platform';
import { toBase64, toUtf8 } from '../schema/bytes.ts';
import { type Content, html } from './html.ts';
import { icon } from './views/badge.ts';

export interface Assets {
  readonly script?: string | undefined;
  readonly style: string;
}

interface Page {
  readonly title: string;
  /** The text of the script and the stylesheet, for a page that stands alone; or, for a page of a site, their paths and the way to its top. */
  readonly assets: { readonly inline: Assets } | { readonly linked: Assets; readonly top: string };
  /** Links for the masthead. */
  readonly nav?: Content;
  /** More elements for the head. */
  readonly head?: Content;
  readonly body: Content;
}

const hashOf = (source: string): string => `'sha256-${toBase64(platform.sha256(toUtf8(source)))}'`;

/** Nothing is allowed that is not named. The script audits in a worker, which it makes from its own text. */
function policyOf(assets: Page['assets']): string {
  const inline = 'inline' in assets;
  const { script, style } = inline ? assets.inline : assets.linked;
  const allow = (source: string) => (inline ? hashOf(source) : "'self'");
  return [
    "default-src 'none'",
    `style-src ${allow(style)}`,
    ...(script ? [`script-src ${allow(script)}`, 'worker-src blob:'] : []),
    ...(script && !inline ? ["connect-src 'self'"] : []),
    ...(inline ? [] : ["img-src 'self' data:"]),
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
}

/** The product's own code is the one thing that goes into a page unescaped. */
function elementsOf(assets: Page['assets']): { style: string; script: string } {
  if ('inline' in assets) {
    const { script, style } = assets.inline;
    return { style: `<style>${style}</style>`, script: script ? `<script>${script}</script>` : '' };
  }
  const { script, style } = assets.linked;
  return {
    // With no icon named, a browser would ask the host for one.
    style: `${html`<link rel="stylesheet" href="${assets.top}${style}">\n<link rel="icon" href="data:,">`}`,
    script: script ? `${html`<script src="${assets.top}${script}"></script>`}` : '',
  };
}

/** A whole document, under a content security policy that lets it reach nothing but its own files. */
export function pageOf({ title, assets, nav, head: more, body }: Page): string {
  const { style, script } = elementsOf(assets);
  const head = html`<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyOf(assets)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta name="color-scheme" content="light dark">
<title>${title}</title>${more}`;
  const content = html`<header class="masthead">
<span class="brand">${icon('seal')}probeseal</span>
${nav && html`<nav id="pages" aria-label="Pages">${nav}</nav>`}
</header>
<main>${body}</main>`;
  return `<!doctype html>\n<html lang="en">\n<head>\n${head}\n${style}\n</head>\n<body>\n${content}\n${script}\n</body>\n</html>\n`;
}
