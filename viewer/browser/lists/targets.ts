// Searches and sorts the front page. The choices live in the address, so Back and a shared link keep them.
import { element } from '../dom.ts';

/** The first way is the one that a click on the column's head gives. A minus sign sorts from high to low. */
const ORDERS: Record<string, Record<string, string>> = {
  target: { target: 'Name, A to Z', '-target': 'Name, Z to A' },
  verdict: { verdict: 'Verdict, A to Z', '-verdict': 'Verdict, Z to A' },
  score: { '-score': 'Highest score', score: 'Lowest score' },
  moved: { moved: 'Largest fall', '-moved': 'Largest rise' },
  audit: { '-audit': 'Best audit', audit: 'Worst audit' },
  probed: { '-probed': 'Newest', probed: 'Oldest' },
  runs: { '-runs': 'Most runs', runs: 'Fewest runs' },
};

const DEFAULTS = { q: '', show: 'all', sort: 'target' };
type Choices = typeof DEFAULTS;

function chosen(): Choices {
  const query = new URLSearchParams(location.hash.slice(1));
  const read = (key: keyof Choices) => query.get(key) ?? DEFAULTS[key];
  const isOrder = Object.values(ORDERS).some((ways) => Object.hasOwn(ways, read('sort')));
  const isFilter = document.getElementById(`show-${read('show')}`) !== null;
  return { q: read('q'), show: isFilter ? read('show') : DEFAULTS.show, sort: isOrder ? read('sort') : DEFAULTS.sort };
}

/** Rows that tie stay in the order of their names, and those that lack the key go last either way. */
function sorted(rows: readonly HTMLElement[], order: string): HTMLElement[] {
  const [key, way] = [order.replace('-', ''), order.startsWith('-') ? -1 : 1];
  const keyed = rows.map((row) => ({ row, value: row.dataset[key] }));
  keyed.sort(({ value: a }, { value: b }) => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return way * (Number.isNaN(Number(a) - Number(b)) ? a.localeCompare(b) : Number(a) - Number(b));
  });
  return keyed.map(({ row }) => row);
}

const searchedIn = (row: HTMLElement): string =>
  Array.from(row.querySelectorAll('[data-label=Target], [data-label=Verdict], [data-label=Audit]'))
    .map(({ textContent }) => textContent.toLowerCase())
    .join(' ');

export function startTargets(table: HTMLTableElement): void {
  const [search, select] = [element('search', HTMLInputElement), element('sort', HTMLSelectElement)];
  const rows = [...table.querySelectorAll<HTMLElement>('tbody tr')];
  const texts = rows.map(searchedIn);
  const heads = Array.from(table.querySelectorAll('th'), (head) => ({ head, key: head.textContent.toLowerCase() }));
  let [choices, order] = [chosen(), DEFAULTS.sort];

  function show(): void {
    const { q, show: filter, sort } = choices;
    const words = q.toLowerCase().split(/\s+/);
    for (const [at, row] of rows.entries()) row.hidden = !words.every((word) => texts[at]?.includes(word));
    if (sort !== order) {
      // Taking the rows out at once is far quicker than moving each.
      table.tBodies[0]?.replaceChildren();
      table.tBodies[0]?.append(...sorted(rows, sort));
    }
    order = sort;
    for (const { head, key } of heads)
      head.setAttribute('aria-sort', sort === key ? 'ascending' : sort === `-${key}` ? 'descending' : 'none');
    [search.value, select.value, element(`show-${filter}`, HTMLInputElement).checked] = [q, sort, true];
    const shown = rows.filter(
      (row) => !row.hidden && (filter === 'all' || row.classList.contains(`is-${filter}`)),
    ).length;
    const count = shown === 0 ? 'No target matches' : shown < rows.length ? `${shown} of ${rows.length}` : '';
    element('count', HTMLElement).textContent = count;
  }

  function choose(changes: Partial<Choices>): void {
    choices = { ...choices, ...changes };
    show();
    const query = new URLSearchParams(
      Object.entries(choices).filter(([key, value]) => value !== DEFAULTS[key as keyof Choices]),
    );
    history.replaceState(null, '', `${query}` ? `#${query}` : location.pathname + location.search);
  }

  for (const ways of Object.values(ORDERS))
    for (const [value, words] of Object.entries(ways)) select.add(new Option(words, value));
  for (const { head, key } of heads) {
    const [first = key, second = key] = Object.keys(ORDERS[key] ?? {});
    const button = Object.assign(document.createElement('button'), { textContent: head.textContent });
    button.addEventListener('click', () => choose({ sort: choices.sort === first ? second : first }));
    head.replaceChildren(button);
  }
  for (const radio of document.querySelectorAll<HTMLInputElement>('[name=show]'))
    radio.addEventListener('change', () => choose({ show: radio.value }));
  search.addEventListener('input', () => choose({ q: search.value }));
  select.addEventListener('change', () => choose({ sort: select.value }));
  addEventListener('hashchange', () => {
    const isSection = /^#[^=]+$/.test(location.hash);
    if (!isSection) choices = chosen();
    show();
  });
  show();
}
