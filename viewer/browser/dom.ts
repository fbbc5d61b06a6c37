/** One of the elements that viewer/run-page.ts puts in every page. */
export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no #${id}`);
}

/** Print shows what is folded too, and leaves the page as it found it. */
export function unfoldForPrint(): void {
  addEventListener('beforeprint', () => {
    const closed = [...document.querySelectorAll('details')].filter(({ open }) => !open);
    const setOpen = (open: boolean) => {
      for (const details of closed) details.open = open;
    };
    setOpen(true);
    addEventListener('afterprint', () => setOpen(false), { once: true });
  });
}
