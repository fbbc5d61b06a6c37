import { showHidden } from '../../evidence/hidden.ts';
import type { Run } from '../../evidence/run.ts';
import type { Rubric } from '../../rubric/read.ts';
import { decodeFile } from '../../schema/body.ts';
import { type Answers, withWhy } from './answers.ts';
import { headerAdvice, headerTable, sandboxBlocks } from './header.ts';
import { citing, comment, fence, type Section, span, TODO, table } from './markdown.ts';
import type { Scorable } from './rubric.ts';
import { stepSections } from './steps.ts';
import type { Subject } from './subject.ts';

export const TASK_HEADING = 'Reference task';

/** Leaves room for the rest within the limit on a transcript. */
const LARGEST_QUOTED_LOG = 4 * 2 ** 20;

function logSections({ run, recording }: Subject): Section[] {
  const paths = recording?.lifetimes.map(({ log }) => log) ?? logsOf(run);
  return paths.map((path, index) => {
    const file = run.files.find((file) => file.path === path);
    const text = file && file.size <= LARGEST_QUOTED_LOG ? decodeFile(file)?.text : undefined;
    const which = recording && paths.length > 1 ? `run ${index + 1}, ` : '';
    return text
      ? { title: `Egress log (verbatim, ${which}${span(path)})`, blocks: [fence(text, citing(path))] }
      : { title: `Egress log (${which}${span(path)})`, blocks: ['Not quoted: it is too large, empty or missing.'] };
  });
}

const logsOf = ({ files }: Run): string[] => files.filter(({ role }) => role === 'proxy-log').map(({ path }) => path);

const labelled = (lead: string, label: string | null | undefined): string =>
  label ? `${lead}: ${showHidden(label)}` : lead;

const ADJUSTMENTS = {
  bonus: { noun: 'Bonus', sign: '+', choices: '"awarded" or "withheld"' },
  finding: { noun: 'Finding', sign: '−', choices: '"recorded" or "not found"' },
};

function adjustmentLines(topic: keyof typeof ADJUSTMENTS, rules: Rubric['bonuses'], answers: Answers): string[] {
  const { noun, sign, choices } = ADJUSTMENTS[topic];
  return Object.entries(rules ?? {}).flatMap(([id, { points, label }]) => {
    const { value, why } = answers(topic, id);
    return [
      comment(`${labelled(`${sign}${points}`, label)}. Write ${choices}.`),
      withWhy(`${noun} ${span(id)}: ${value}.`, why),
    ];
  });
}

function scoringSection({ dimensions, bonuses, findings }: Rubric, answers: Answers): Section {
  const ladders = Object.entries(dimensions).map(([name, { rungs }]) => {
    const ladder = rungs.toSorted((a, b) => a.points - b.points);
    return [`- ${span(name)}`, ...ladder.map(({ points, label }) => `  - ${labelled(`${points}`, label)}`)].join('\n');
  });
  const rows = Object.keys(dimensions).map((name) => {
    const { value, why } = answers('rung', name);
    return [showHidden(name), value, value === TODO ? withWhy(TODO, why) : (why ?? 'As in the earlier run.')];
  });
  return {
    title: 'Scoring rationale',
    blocks: [
      table(['dimension', 'rung', 'why'], rows),
      'The ladders that the rubric offers:',
      ladders.join('\n'),
      ...adjustmentLines('bonus', bonuses, answers),
      ...adjustmentLines('finding', findings, answers),
    ],
  };
}

/** Writes down all that the evidence shows, and no judgement but those in `answers`. */
export function draftTranscript(subject: Subject, rubric: Scorable, answers: Answers, task = TODO): string {
  const { slug, probe, recording, run } = subject;
  const sections: Section[] = [
    { title: TASK_HEADING, blocks: [task.trim().replace(/^/gm, '> ')] },
    ...stepSections(run, recording),
    ...logSections(subject),
    scoringSection(rubric.rubric, answers),
  ];
  const blocks = [
    `# Probe transcript — ${slug}${probe.mode ? ` (${probe.mode})` : ''}`,
    headerTable(subject, rubric, answers),
    headerAdvice(subject, rubric),
    ...sandboxBlocks(subject),
    ...sections.flatMap(({ title, blocks }, number) => [`## ${number}. ${title}`, ...blocks]),
  ];
  return `${blocks.join('\n\n')}\n`;
}
