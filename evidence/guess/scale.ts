// Reads a rubric through its guessed layout, as an audit would.
import { readDocument } from '../../rubric/document/document.ts';
import { PROFILE_NAME, readProfile } from '../../rubric/profile/profile.ts';
import { type Rubric, readRubric } from '../../rubric/read.ts';
import { toUtf8 } from '../../schema/bytes.ts';
import { formatPointer } from '../../schema/exact-json.ts';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import { unusedNumbers } from './caps.ts';
import { found, homeOf, type Pointers } from './layout.ts';
import { guessRubric, type RubricGuess } from './rubric.ts';
import type { Usage } from './usage.ts';

export interface Scale extends Pick<RubricGuess, 'below' | 'passOrFail' | 'passed'> {
  readonly layout: Pointers;
  readonly rubric: Rubric | undefined;
  /** Each part of the rubric that could change a score, and that the layout does not read. */
  readonly gaps: readonly string[];
}

export function scaleOf({ path, bytes }: OutsideFile, usage: Usage): Scale {
  const guess = guessRubric(readDocument(path, bytes).value, usage);
  const layout = found({ in: homeOf(path), ...guess.layout });
  const draft = { rubrics: [layout], rules: { cap: guess.below ? 'below' : 'value' } };
  const { mapped, rubric } = readRubric(path, bytes, readProfile(PROFILE_NAME, toUtf8(JSON.stringify(draft))));
  const unused = (mapped && rubric ? unusedNumbers(mapped, rubric) : []).map(
    ({ keys, value }) =>
      `${path} has ${value} at ${formatPointer(keys)}, which looks like part of the score, and no field uses it`,
  );
  const unplaced = (rubric ? guess.unplaced : []).map(
    (pointer) => `${path} has points at ${pointer}: say whether they are \`bonuses\` or \`findings\``,
  );
  return { ...guess, layout, rubric, gaps: unplaced.length > 0 ? unplaced : unused };
}
