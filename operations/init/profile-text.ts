import { stringify } from 'yaml';
import type { GuessedProfile, Pointers } from '../../evidence/guess/profile.ts';

/** The fields without which no score can be checked. */
const ESSENTIAL = {
  entries: ['rubric.sha256', 'verdict', 'dimensions.name', 'dimensions.points', 'score'],
  rubrics: ['dimensions.name', 'rungs.points'],
} as const;

type Section = keyof typeof ESSENTIAL;

export const missingFrom = (section: Section, layout: Pointers): string[] =>
  ESSENTIAL[section].filter((field) => !(field in layout));

const member = (key: string, value: unknown): string =>
  stringify({ [key]: value }, { lineWidth: 0, flowCollectionPadding: false }).trimEnd();

/** A rubric's layout that lacks its ladders would be invalid, so all of it is left as a comment. */
function layoutLines(section: Section, layout: Pointers): string[] {
  const missing = missingFrom(section, layout);
  const lines = [
    ...Object.entries(layout).map(([field, pointer]) => member(field, pointer)),
    ...missing.map((field) => `# ${field}: not found; give its pointer`),
  ];
  const mark = section === 'rubrics' && missing.length > 0 ? '# ' : '';
  return lines.map((line, index) => `  ${mark}${index === 0 ? '- ' : '  '}${line}`);
}

export const profileText = (profile: GuessedProfile): string =>
  [
    '# Where probeseal\'s fields are in this index\'s own files. Written by "probeseal init": check each guess.',
    '# A value is a JSON Pointer, in which * stands for each item of a list or map, and a final # for the key.',
    ...(['entries', 'rubrics'] as const).flatMap((section) => [
      `${section}:`,
      ...profile[section].flatMap((layout) => layoutLines(section, layout)),
    ]),
    '',
    '# Rules that the publisher states and the rubric does not. Every audit prints them.',
    member('rules', profile.rules),
    '',
  ].join('\n');
