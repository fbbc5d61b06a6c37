// JSON Pointers over plain data, with `*` for each item of a list or map, and a final `#` for the key itself.
import { parsePointer } from '../../schema/exact-json.ts';
import { valueAt } from '../document/document.ts';

/** One place that a pointer leads to. */
export interface Match {
  /** The pointer's own steps, and the keys that they stood for here. */
  readonly steps: readonly string[];
  readonly keys: readonly string[];
  readonly value: unknown;
}

export const stepsOf = (pointer: string): string[] => parsePointer(pointer.replace(/#$/, '')) ?? [];

/** Binds each `*` to an anchor's own key, for as long as the pointer's steps are the same as the anchor's. */
function bind(steps: readonly string[], anchors: readonly Match[]): (string | undefined)[] {
  const shares = (anchor: Match, last: number) =>
    steps.slice(0, last + 1).every((step, at) => step === anchor.steps[at]);
  return steps.map((step, at) => (step === '*' ? anchors.find((anchor) => shares(anchor, at))?.keys[at] : step));
}

/** Every place that the pointer leads to, in the document's order. A null is no value. */
export function select(root: unknown, pointer: string, anchors: readonly Match[] = []): Match[] {
  const steps = stepsOf(pointer);
  let places = [{ keys: [] as string[], value: root }];
  for (const step of bind(steps, anchors)) {
    places = places.flatMap(({ keys, value }) => {
      const chosen = step !== undefined ? [step] : typeof value === 'object' && value ? Object.keys(value) : [];
      const children = chosen.map((key) => ({ keys: [...keys, key], value: valueAt(value, [key]) }));
      return children.filter((child) => child.value !== undefined);
    });
  }
  return places
    .map(({ keys, value }) => ({ steps, keys, value: pointer.endsWith('#') ? keys.at(-1) : value }))
    .filter(({ value }) => value !== null);
}
