// Synthetic indexes of three targets each, whose files share no layout and few words with probeseal's or each other's.
import { stringify } from 'yaml';
import { sha256 } from './runs.ts';

const LADDERS = { manual: [0, 10, 20], signup: [0, 25, 45], billing: [0, 15, 30] };
const BONUSES = { 'test-mode': 3, 'status-page': 2 };

/** `marks` holds the place of each rung on its ladder. The last target would score 68 but for a cap. */
const TARGETS = [
  { slug: 'alder', marks: [2, 2, 2], bonuses: ['test-mode', 'status-page'] },
  { slug: 'birch', marks: [1, 0, 0], bonuses: [], blocker: 'captcha' },
  { slug: 'cedar', marks: [2, 2, 0], bonuses: ['test-mode'], blocker: 'invoice-only' },
];

const ladders = (make) => Object.entries(LADDERS).map(([name, points]) => make(name, points));
const bonuses = (make) => Object.entries(BONUSES).map(([name, points]) => make(name, points));
const byName = Object.fromEntries;
const STAGES = ['absent', 'rough', 'polished'];

/** Each has its words for a pass and a stop, its cap if any, its three paths for a slug, its rubric and its entry. */
export const INDEXES = {
  'rungs that are mostly words, bands by another name, and an entry beside its transcript': {
    words: ['DELIVERED', 'TURNED-AWAY'],
    paths: (slug) => [`visits/${slug}/2026-03-02/sheet.json`, 'how/marking.yml', `visits/${slug}/2026-03-02/notes.md`],
    rubric: {
      areas: ladders((slug, points) => ({
        slug,
        steps: points.map((pts, at) => ({ stage: STAGES[at], pts, reads: `The ${slug} is ${STAGES[at]}` })),
      })),
      perks: bonuses((slug, pts) => ({ slug, pts })),
      ribbons: { blue: 90, red: 60, white: 0 },
    },
    entry: ({ slug, verdict, blocker, rungs, bonuses, score, pins }) => ({
      courier: slug,
      result: { ruling: verdict, obstacle: blocker, seen: [{ file: 'answer.json' }] },
      sheet: {
        areas: byName(rungs.map(({ name, at, points }) => [name, { stage: STAGES[at], pts: points }])),
        perks: bonuses.map((slug) => ({ slug, seen: [{ file: 'answer.json' }] })),
        total: score,
        ribbon: score >= 90 ? 'blue' : score >= 60 ? 'red' : 'white',
      },
      sums: pins && { notes: pins.transcript, marking: pins.rubric },
    }),
  },
  'a resource with a spec and a status, and dimensions in groups': {
    words: ['Succeeded', 'Stalled'],
    cap: 50,
    paths: (slug) => [`manifests/${slug}.yaml`, 'policy/grading-policy.yaml', `sessions/${slug}/session.md`],
    rubric: {
      apiVersion: 'audit.example/v1',
      kind: 'GradingPolicy',
      metadata: { name: 'storage-apis', generation: 4 },
      spec: {
        groups: [['manual'], ['signup', 'billing']].map((names, at) => ({
          heading: `Part ${at + 1}`,
          checks: names.map((ref) => ({
            ref,
            options: LADDERS[ref].map((award, level) => ({ award, when: `${ref} is ${STAGES[level]}` })),
          })),
        })),
        credits: bonuses((ref, award) => ({ ref, award })),
        ceilingUnlessSucceeded: 50,
      },
    },
    entry: ({ slug, verdict, blocker, rungs, bonuses, score, pins }) => ({
      apiVersion: 'audit.example/v1',
      kind: 'Assessment',
      metadata: {
        name: slug,
        generation: 2,
        annotations: pins && {
          'audit.example/policy': `sha256:${pins.rubric}`,
          'audit.example/session': `sha256:${pins.transcript}`,
        },
      },
      status: {
        phase: verdict,
        blockedOn: blocker,
        checks: rungs.map(({ name, points }) => ({ ref: name, award: points, attempts: 1 })),
        credits: bonuses,
        score,
      },
    }),
  },
  'a list of attachments, marks with their maximum, and a map for each ladder': {
    words: ['yes', 'no'],
    paths: (slug) => [`db/2026/${slug}.json`, 'db/scheme.json', `logs/${slug}/log.md`],
    rubric: {
      edition: 3,
      questions: byName(
        ladders((name, points) => [
          name,
          { ask: `How good is the ${name}?`, answers: byName(points.map((each, at) => [STAGES[at], each])) },
        ]),
      ),
      bonusPoints: BONUSES,
      stars: [0, 40, 80].map((atLeast, at) => ({ atLeast, show: '*'.repeat(at + 1) })),
    },
    entry: ({ slug, verdict, blocker, rungs, bonuses, score, pins }) => ({
      product: { handle: slug, homepage: `https://${slug}.example` },
      summary: { verdict, barrier: blocker ?? null, score: { got: score, outOf: 100 } },
      answers: rungs.map(({ name, at, points }) => ({ q: name, a: STAGES[at], got: points, outOf: LADDERS[name][2] })),
      bonusPoints: byName(Object.entries(BONUSES).map(([name, points]) => [name, bonuses.includes(name) ? points : 0])),
      attachments: pins && [
        { role: 'scheme', sha256: pins.rubric },
        { role: 'log', sha256: pins.transcript },
      ],
    }),
  },
  'dotted keys with no nesting, a folder for each target, and points with no sign': {
    words: ['green', 'red'],
    cap: 59,
    paths: (slug) => [`${slug}/facts.yml`, 'RULES.yml', `${slug}/story.md`],
    rubric: {
      scale: ladders((topic, allowed) => ({ topic, allowed })),
      sweeteners: bonuses((tag, plus) => ({ tag, plus })),
      red_cap: 59,
    },
    entry: ({ slug, verdict, blocker, rungs, bonuses, score, pins }) => ({
      'shop.name': slug,
      'run.light': verdict,
      'run.stopped_by': blocker,
      'run.minutes': 12,
      ...byName(rungs.map(({ name, points }) => [name, points])),
      tags: bonuses,
      'run.total': score,
      'sha.rules': pins?.rubric,
      'sha.story': pins?.transcript,
    }),
  },
};

const written = (path, value) => (path.endsWith('.json') ? JSON.stringify(value, null, 2) : stringify(value));

/** The files of an index, and each target's run and score. `raise` is added to the score that each entry publishes. */
export function madeUp({ words, cap = 100, paths, rubric, entry }, { pinned = true, raise = 0 } = {}) {
  const files = {};
  const runs = TARGETS.map(({ slug, marks, bonuses, blocker }) => {
    const [entryPath, rubricPath, transcriptPath] = paths(slug);
    const rungs = Object.entries(LADDERS).map(([name, ladder], at) => ({
      name,
      at: marks[at],
      points: ladder[marks[at]],
    }));
    const points = [...rungs.map(({ points }) => points), ...bonuses.map((name) => BONUSES[name])];
    const score = Math.min(
      points.reduce((sum, each) => sum + each),
      blocker ? cap : 100,
    );
    const verdict = words[blocker ? 1 : 0];
    const lines = [
      `Verdict: ${verdict}`,
      ...(blocker ? [`Blocker: ${blocker}`] : []),
      rungs.map(({ name, points }) => `- ${name}: ${points}`).join('\n'),
      `Bonuses: ${bonuses.join(', ') || 'none'}`,
    ];
    files[rubricPath] = written(rubricPath, rubric);
    files[transcriptPath] = `# ${slug}\n\n${lines.join('\n\n')}\n`;
    const pins = pinned ? { rubric: sha256(files[rubricPath]), transcript: sha256(files[transcriptPath]) } : undefined;
    files[entryPath] = written(
      entryPath,
      entry({ slug, verdict, blocker, rungs, bonuses, score: score + raise, pins }),
    );
    return { slug, score, folder: transcriptPath.replace(/\/[^/]+$/, ''), entryPath, rubricPath, transcriptPath };
  });
  return { files, runs };
}
