import { type Content, type Html, html } from '../html.ts';

export const section = (id: string, title: string, lead: Content, body: Content): Html =>
  html`<section id="${id}"><h2>${title}</h2>${lead && html`<p class="lead">${lead}</p>`}${body}</section>`;

export const list = (items: readonly Content[]): Content =>
  items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;

const isShown = (content: Content): boolean => !!content || content === 0;

/** Names with their values. One with no value is left out. */
export function terms(values: Readonly<Record<string, Content>>): Content {
  const given = Object.entries(values).filter(([, value]) => isShown(value));
  const rows = given.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`);
  return rows.length > 0 && html`<dl class="terms">${rows}</dl>`;
}

/** A column with nothing in it is left out. On a narrow screen, each row is a block whose cells carry their column's name. */
export function table(
  heads: readonly string[],
  rows: readonly (readonly Content[])[],
  attributes: readonly Html[] = [],
): Content {
  const columns = [...heads.entries()].filter(([column]) => rows.some((cells) => isShown(cells[column])));
  const rowOf = (cells: readonly Content[], index: number) =>
    html`<tr${attributes[index]}>${columns.map(([column, head]) => html`<td data-label="${head}">${cells[column]}</td>`)}</tr>`;
  const top = columns.map(([, head]) => html`<th scope="col">${head}</th>`);
  return (
    rows.length > 0 && html`<table class="rows"><thead><tr>${top}</tr></thead><tbody>${rows.map(rowOf)}</tbody></table>`
  );
}

export const folded = (summary: Content, body: Content, open = false): Html =>
  html`<details${open && html` open`}><summary>${summary}</summary>${body}</details>`;

export const code = (text: string | null | undefined): Content =>
  typeof text === 'string' && html`<code>${text}</code>`;

/** A host's name moves to the next line whole. Only one that is longer than a line breaks, and then after a dot. */
export const hostName = (host: string): Html =>
  html`<code class="host">${host.split(/(?<=\.)/).map((label) => html`<span>${label}</span>`)}</code>`;

/** Shows the first `most` items, and says how many more there are and where to find them. */
export function atMost<T>(most: number, items: readonly T[], show: (items: T[]) => Content, command: string): Content {
  const more = items.length - most;
  const rest = more > 0 && html`<p class="muted">${more} more are not shown here. See ${code(command)}.</p>`;
  return [show(items.slice(0, most)), rest];
}

/** Where `value` lies between two ends, as an SVG length. */
export const percent = (value: number, low: number, high: number): string =>
  `${high > low ? Number((Math.min(1, Math.max(0, (value - low) / (high - low))) * 100).toFixed(1)) : 0}%`;
