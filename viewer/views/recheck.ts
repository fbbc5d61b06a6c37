import type { RunHeading } from '../../evidence/heading.ts';
import { type Content, type Html, html } from '../html.ts';
import { downloadName } from '../names.ts';
import { code } from './parts.ts';

/** A bundle that a page offers. The script audits whatever this link gives, so the two cannot differ. */
export interface Offer {
  readonly heading: RunHeading;
  /** Relative to the page, or a `data:` or `blob:` URL. */
  readonly url: string | Html;
}

/** The commands and the downloads for the runs on show. */
export function offersView(offers: readonly Offer[]): Content {
  const names = offers.map(({ heading }) => downloadName(heading));
  const commands = offers.map(({ heading }, at) => `probeseal audit ${names[at]} --expect ${heading.run}`);
  if (offers.length > 1) commands.push(`probeseal diff ${names.join(' ')}`);
  const downloads = offers.map(
    ({ heading, url }, at) =>
      html`<a class="button" data-bundle="${heading.run}" download="${names[at]}" href="${url}">Download ${names[at]}</a>`,
  );
  return html`<pre>${commands.join('\n') || 'probeseal audit BUNDLE.car'}</pre>
<p class="muted">Add ${code('--key FILE')} to that command to check who signed the run.</p>
<p class="buttons">${downloads}</p>`;
}

export function recheckSection(offers: readonly Offer[], keyUrl?: string): Html {
  const siteKey =
    keyUrl !== undefined &&
    html`This site offers <a href="${keyUrl}" download>a key</a>, but a key that comes with a page proves nothing, and is never used here.`;
  return html`<section id="recheck"><h2>Check it yourself</h2><div class="ways">
<div class="card scripted"><h3>In this page</h3>
<p>Choose files, or drop them anywhere on the page: a bundle to audit, two to compare, or a public key or trust file to check against. They do not leave your browser.</p>
<p class="buttons"><label class="button">Choose files<input type="file" id="picker" multiple></label></p>
<p class="muted">Get the key from the publisher, by a way that you trust. ${siteKey}</p></div>
<div class="card command-only"><h3>On your own machine</h3>
<p>Whoever published this page could have altered it, its script too. To rule that out, audit the bundle with your own copy of probeseal:</p>
<div id="offers">${offersView(offers)}</div></div>
</div>
<p class="muted">A passing audit shows that the evidence is unaltered, consistent and scored correctly. It cannot show that the target really answered that way, that a rung was judged fairly, or that the run has not been retracted since.</p></section>`;
}
