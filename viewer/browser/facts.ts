/** What a view says, by name, as `fact` marked it. */
type Facts = ReadonlyMap<string, string>;

export function factsIn(markup: string): Facts {
  const view = Object.assign(document.createElement('template'), { innerHTML: markup }).content;
  const marked = [...view.querySelectorAll<HTMLElement>('[data-fact]')];
  return new Map(
    marked.map((element) => {
      const run = element.closest<HTMLElement>('[data-run]')?.dataset.run;
      return [`${element.dataset.fact}${run ? ` of run ${run}` : ''}`, element.textContent];
    }),
  );
}

/** A summary may have been made with a key, which the page does not use. So these checks differ only if one side fails. */
const RESTS_ON_A_KEY = /^(?:signature|log|time|notary) check/;

export interface Discrepancy {
  readonly name: string;
  readonly stated: string | undefined;
  readonly found: string | undefined;
}

/** Either side may lack a fact: a bundle from before a retraction says nothing of it. */
export const discrepancies = (stated: Facts, found: Facts): Discrepancy[] =>
  [...new Set([...found.keys(), ...stated.keys()])]
    .map((name) => ({ name, stated: stated.get(name), found: found.get(name) }))
    .filter(({ stated, found }) => stated !== found)
    .filter(({ name, stated, found }) => !RESTS_ON_A_KEY.test(name) || stated === 'fail' || found === 'fail');
