const AT_ONCE = 8;

/**
 * Works on a few items at a time, and yields the results in the items' order. However it ends, it first waits for
 * the work that it has started.
 */
export async function* overlapping<Item, Result>(
  items: Iterable<Item>,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const started: Promise<Result>[] = [];
  try {
    for (const item of items) {
      const result = work(item);
      // Its failure is thrown when its turn comes.
      result.catch(() => {});
      if (started.push(result) === AT_ONCE) yield* started.splice(0, 1);
    }
    yield* started;
  } finally {
    await Promise.allSettled(started);
  }
}

export async function forEach<Item>(items: Iterable<Item>, work: (item: Item) => Promise<unknown>): Promise<void> {
  for await (const _ of overlapping(items, work));
}
