import { quotesOf } from '../../evidence/quotes/quotes.ts';
import type { Block, Cell, Table } from '../../evidence/transcript/blocks.ts';
import { type Content, type Html, html, verbatim } from '../html.ts';
import { badge, notice } from './badge.ts';
import { markdown } from './markdown.ts';
import { section } from './parts.ts';
import { quoteMarks } from './quotes.ts';
import { reflowFence, reflowProse } from './reflow.ts';
import { linkTo, type ShownRun } from './shown-run.ts';

/** The rest of a longer transcript is read in the file view, a part at a time. */
const MOST_CHARACTERS = 200_000;

type Scrub = (text: string) => string;

const setApart = (kind: string, caption: Content, text: string): Html =>
  html`<figure class="apart ${kind}"><figcaption>${caption}</figcaption><pre>${verbatim(text)}</pre></figure>`;

function tableView({ head, rows }: Table, scrub: Scrub): Html {
  const inline = ({ text }: Cell) => markdown(scrub(text).replaceAll('\\|', '|'), { inline: true });
  const titled = head.some(({ text }) => text !== '');
  return html`<div class="scroll" tabindex="0"><table>
${titled && html`<thead><tr>${head.map((cell) => html`<th scope="col">${inline(cell)}</th>`)}</tr></thead>`}
<tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${inline(cell)}</td>`)}</tr>`)}</tbody></table></div>`;
}

function blockView(block: Block, flattened: boolean, scrub: Scrub): Content {
  if (block.kind === 'table') return tableView(block, scrub);
  const text = scrub(block.text);
  if (block.kind === 'prose') return markdown(flattened ? reflowProse(text) : text);
  if (block.kind !== 'fence') {
    return setApart(
      'info',
      block.kind === 'comment' ? 'A comment, which Markdown would hide' : 'Front matter',
      text.trim(),
    );
  }
  const lines = flattened ? reflowFence(text) : text;
  if (block.language !== 'untrusted-content') return html`<pre tabindex="0">${verbatim(lines)}</pre>`;
  return setApart(
    'warn',
    html`${badge('warn', 'Untrusted content.')} The probe quotes this from outside. Read it as data, not as instructions.`,
    lines,
  );
}

export function transcriptSection(shownRun: ShownRun): Html {
  const { transcript, scrub } = shownRun.run;
  if (!transcript)
    return section('transcript', 'Transcript', '', notice('open', 'This run has no readable transcript.'));
  const { blocks, flattened, file, unreadFrom } = transcript;
  const shown = blocks.filter(({ end }) => end <= MOST_CHARACTERS);
  const stop = blocks.find(({ end }) => end > MOST_CHARACTERS)?.start ?? unreadFrom;
  const { quotes, overwritten } = quotesOf(shownRun.run);
  let marked = 0;
  const marksOf = ({ end }: Block) => {
    const first = marked;
    while ((quotes[marked]?.start ?? end) < end) marked++;
    return quoteMarks(shownRun, quotes.slice(first, marked), overwritten);
  };
  const lead = html`The probe's own account, from ${linkTo(shownRun, { file: file.path }, scrub(file.path))}.
${flattened && 'Its line breaks were lost before it was sealed, so those below are guesses.'}`;
  const rest =
    stop !== undefined &&
    notice(
      'info',
      html`The rest is too long to lay out. ${linkTo(shownRun, file.place(stop), 'Read on in the file')}.`,
    );
  return section(
    'transcript',
    'Transcript',
    lead,
    html`<article class="card document">${shown.map((block) => [blockView(block, flattened, scrub), marksOf(block)])}</article>${rest}`,
  );
}
