import { type Content, type Html, html } from '../html.ts';

export const section = (id: string, title: string, lead: Content, body: Content): Html =>
  html`<section id="${id}"><h2>${title}</h2>${lead && html`<p class="lead">${lead}</p>`}${body}</section>`;

export const list = (items: readonly Content[]): Content =>
  items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;

/** Names with their values. One with no value is left out. */
export function terms(values: Readonly<Record<string, Content>>): Content {
  const given = Object.entries(values).filter(([, value]) => value || value === 0);
  const rows = given.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`);
  return rows.length > 0 && html`<dl class="terms">${rows}</dl>`;
}

/** On a narrow screen, each row becomes a block in which the cells carry their column's name. */
export function table(heads: readonly string[], rows: readonly (readonly Content[])[]): Content {
  const cell = (content: Content, column: number) => html`<td data-label="${heads[column]}">${content}</td>`;
  return (
    rows.length > 0 &&
    html`<table class="rows"><thead><tr>${heads.map((head) => html`<th scope="col">${head}</th>`)}</tr></thead>
<tbody>${rows.map((cells) => html`<tr>${cells.map(cell)}</tr>`)}</tbody></table>`
  );
}

export const folded = (summary: Content, body: Content, open = false): Html =>
  html`<details${open && html` open`}><summary>${summary}</summary>${body}</details>`;

export const code = (text: string | null | undefined): Content =>
  typeof text === 'string' && html`<code>${text}</code>`;

/** Shows the first `most` items, and says how many more there are and where to find them. */
export function atMost<T>(most: number, items: readonly T[], show: (items: T[]) => Content, command: string): Content {
  const more = items.length - most;
  const rest = more > 0 && html`<p class="muted">${more} more are not shown here. See ${code(command)}.</p>`;
  return [show(items.slice(0, most)), rest];
}

/** Where `value` lies between two ends, as an SVG length. */
export const percent = (value: number, low: number, high: number): string =>
  `${high > low ? Number((Math.min(1, Math.max(0, (value - low) / (high - low))) * 100).toFixed(1)) : 0}%`;
