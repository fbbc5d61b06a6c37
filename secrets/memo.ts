/** A value that is built when first asked for, so that a command which never needs it does not pay for it. */
export function lazily<T>(build: () => T): () => T {
  let built: T | undefined;
  return () => {
    built ??= build();
    return built;
  };
}

/** A function of an object that keeps its answer for as long as the object lives. */
export function onceForEach<K extends object, T>(build: (key: K) => T): (key: K) => T {
  const built = new WeakMap<K, T>();
  return (key) => {
    if (!built.has(key)) built.set(key, build(key));
    return built.get(key) as T;
  };
}

/** A copy to keep, since a slice keeps alive the whole text that it was cut from. */
export const detach = (text: string): string => ` ${text}`.slice(1);

const MOST_REMEMBERED = 2048;
const LONGEST_REMEMBERED = 200;

/** A function of a short text that keeps its latest answers, since evidence repeats itself. Callers share an answer. */
export function remembering<T>(judge: (text: string) => T): (text: string) => T {
  const answers = new Map<string, { readonly answer: T }>();
  return (text) => {
    if (text.length > LONGEST_REMEMBERED) return judge(text);
    const known = answers.get(text);
    if (known) return known.answer;
    if (answers.size >= MOST_REMEMBERED) answers.clear();
    const copy = detach(text);
    const answer = judge(copy);
    answers.set(copy, { answer });
    return answer;
  };
}
