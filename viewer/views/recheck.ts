import { type Html, html } from '../html.ts';
import { code, section } from './parts.ts';

/** A bundle that a page offers. The script audits whatever this link gives, so the two cannot differ. */
export interface OfferedBundle {
  /** A file name that is safe in a shell. */
  readonly name: string;
  /** Relative to the page, or a `data:` URL. */
  readonly url: string | Html;
  readonly run: string;
}

const picker = (id: string, words: string): Html =>
  html`<label class="button">${words}<input type="file" id="${id}" multiple></label>`;

export function recheckSection(offers: readonly OfferedBundle[], keyUrl?: string): Html {
  const commands = offers.map(({ name, run }) => `probeseal audit ${name} --expect ${run}`);
  if (offers.length > 1) commands.push(`probeseal diff ${offers.map(({ name }) => name).join(' ')}`);
  const downloads = offers.map(
    ({ name, url }) => html`<a class="button" data-bundle download="${name}" href="${url}">Download ${name}</a>`,
  );
  const siteKey =
    keyUrl !== undefined &&
    html`This site offers <a href="${keyUrl}" download>a key</a>, but a key that comes with a page proves nothing, and is never used here.`;
  const body = html`<div class="ways">
<div class="card scripted"><h3>In this page</h3>
<p>Choose files, or drop them anywhere on the page: a bundle to audit, two to compare, or a public key or trust file to check it against. They do not leave your browser.</p>
<p class="buttons">${picker('bundle-picker', 'Choose a bundle')}${picker('key-picker', 'Choose a public key or trust file')}</p>
<p class="muted">Get the key from the publisher, by a way that you trust. ${siteKey}</p></div>
<div class="card"><h3>On your own machine</h3>
<p>Whoever published this page could have altered it, its script too. To rule that out, audit the bundle with your own copy of probeseal:</p>
<pre>${commands.join('\n') || 'probeseal audit BUNDLE.car'}</pre>
<p class="muted">Add ${code('--key FILE')} to check who signed the run.</p>
<p class="buttons">${downloads}</p></div>
</div>
<p class="muted">A passing audit shows that the evidence is unaltered, consistent and scored correctly. It cannot show that the target really answered that way, that a rung was judged fairly, or that the run has not been retracted since.</p>`;
  return offers.length > 0
    ? section('recheck', 'Check it yourself', '', body)
    : html`<section id="recheck">${body}</section>`;
}
