import { stringify } from 'yaml';
import type { Pointers } from '../../evidence/guess/layout.ts';
import type { GuessedProfile } from '../../evidence/guess/profile.ts';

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

/** Stands in for a section that has no layout with its essential fields. */
const TEMPLATES: Record<Section, readonly string[]> = {
  entries: ['in: FOLDER', 'transcript.sha256: /POINTER', ...ESSENTIAL.entries.map((field) => `${field}: /POINTER`)],
  rubrics: [
    'in: FILE-OR-FOLDER',
    'dimensions.name: /LIST/*/NAME    # for the keys of a map: /MAP/*#',
    'rungs.points: /LIST/*/RUNGS/*    # for one number each: /LIST/*/POINTS, with the rule "zero: true"',
  ],
};

const asItem = (lines: readonly string[], mark: string): string[] =>
  lines.map((line, index) => `  ${mark}${index === 0 ? '- ' : '  '}${line}`);

const UNFINISHED =
  '  # As it stands, this layout could give a wrong score. Mend what "probeseal init" reported, and remove each leading #.';

/** A rubric's layout that lacks its ladders would be invalid, so all of it is left as a comment, as an unfinished one is. */
function layoutLines(section: Section, layout: Pointers, { unfinished }: GuessedProfile): string[] {
  const missing = missingFrom(section, layout);
  const lines = [
    ...Object.entries(layout).map(([field, pointer]) => member(field, pointer)),
    ...missing.map((field) => `# ${field}: not found; give its pointer`),
  ];
  if (section === 'rubrics' && missing.length > 0) return asItem(lines, '# ');
  return unfinished.includes(layout) ? [UNFINISHED, ...asItem(lines, '# ')] : asItem(lines, '');
}

function sectionLines(section: Section, profile: GuessedProfile): string[] {
  const isUsable = (layout: Pointers) => section === 'entries' || missingFrom(section, layout).length === 0;
  const template = [
    '  # A layout looks like this. Replace the words in capitals, and remove each leading #.',
    ...asItem(TEMPLATES[section], '# '),
  ];
  return [
    `${section}:`,
    ...profile[section].flatMap((layout) => layoutLines(section, layout, profile)),
    ...(profile[section].some(isUsable) ? [] : template),
  ];
}

export const profileText = (profile: GuessedProfile): string =>
  [
    '# Where probeseal\'s fields are in this index\'s own files. Written by "probeseal init": check each guess.',
    '# A value is a JSON Pointer, in which * stands for each item of a list or map, and a final # for the key.',
    ...(['entries', 'rubrics'] as const).flatMap((section) => sectionLines(section, profile)),
    '',
    '# Rules that the publisher states and the rubric does not. Every audit prints them.',
    ...(profile.doubt ? [`# Check this: ${profile.doubt}.`] : []),
    member('rules', profile.rules),
    '',
  ].join('\n');
