// A synthetic run in repositories whose entries and rubrics have shapes of their own.
import { stringify } from 'yaml';
import { RUBRIC } from '../../examples/synthetic-run.mjs';
import { BLOCKED, ENTRY, honest, sha256 } from './runs.ts';

const mapValues = (table, make) =>
  Object.fromEntries(Object.entries(table).map(([name, item]) => [name, make(item, name)]));
const listed = (table, make) => Object.entries(table).map(([name, item]) => make(item, name));
const pointsOf = ({ rungs }) => rungs.map(({ points }) => points);
const { rungs, bonuses } = BLOCKED;

/** Each gives its two paths, its rubric, and its entry for the digests and a published score. */
export const SHAPES = {
  'maps, with a cap and a line': {
    paths: ['entries/quillbase.yaml', 'rubric/v1.json'],
    rubric: {
      verification_line: 60,
      dimensions: mapValues(RUBRIC.dimensions, ({ rungs }) => ({
        rungs: rungs.map(({ points, label }) => ({ points, criterion: label })),
      })),
      bonuses: mapValues(RUBRIC.bonuses, ({ points }) => ({ points })),
      caps: { unverified: { max: 59, when: 'the task was not completed' } },
    },
    entry: ({ transcript, rubric, score }) => ({
      slug: 'quillbase',
      probe: { verdict: 'blocked', rubric: { sha256: rubric }, transcript_sha256: transcript },
      dimensions: rungs,
      bonuses,
      blockers: [{ kind: 'sms' }],
      score,
    }),
  },
  'lists, flags, a threshold and prefixed digests': {
    paths: ['services/quillbase/service.json', 'scoring/method.yaml'],
    rubric: {
      passThreshold: 60,
      criteria: listed(RUBRIC.dimensions, (dimension, id) => ({
        id,
        maxPoints: Math.max(...pointsOf(dimension)),
        levels: pointsOf(dimension),
      })),
      extras: listed(RUBRIC.bonuses, ({ points }, id) => ({ id, worth: points })),
    },
    entry: ({ transcript, rubric, score }) => ({
      id: 'quillbase',
      hashes: { transcript: `sha256:${transcript}`, rubric: `sha256:${rubric}` },
      result: {
        status: 'blocked',
        blockedBy: 'sms',
        marks: listed(rungs, (points, criterion) => ({ criterion, max: 25, points })),
        extras: mapValues(RUBRIC.bonuses, (_, id) => bonuses.includes(id)),
        rawScore: 61,
        finalScore: score,
      },
    }),
  },
  'several probes, and a cap for each verdict': {
    paths: ['data/quillbase.yml', 'method/2.yml'],
    rubric: {
      scoring: {
        max_score: 100,
        axes: mapValues(RUBRIC.dimensions, ({ rungs }) =>
          Object.fromEntries(rungs.map(({ points, label }) => [points, label])),
        ),
        modifiers: listed(RUBRIC.bonuses, ({ points }, key) => ({ key, delta: points })),
        penalties: { 'secret-in-url': -10 },
      },
      outcomes: [
        { name: 'completed', counts_as_success: true },
        { name: 'partial', ceiling: 75 },
        { name: 'blocked', ceiling: 59 },
      ],
    },
    entry: ({ transcript, rubric, score }) => ({
      service: { slug: 'quillbase' },
      probes: [
        {
          outcome: 'partial',
          transcript: sha256('older'),
          rubric,
          points: { ...rungs, access: 15, total: 73 },
          modifiers: [],
        },
        {
          outcome: 'blocked',
          wall: 'sms',
          transcript,
          rubric,
          points: { ...rungs, total: score },
          modifiers: bonuses.map((key) => ({ key, awarded: 'yes' })),
        },
      ],
    }),
  },
  'one flat file for all targets, and ladders under one key': {
    paths: ['services.yaml', 'rubric.yaml'],
    rubric: {
      axes: mapValues(RUBRIC.dimensions, ({ rungs }) => ({
        scale: Object.fromEntries(rungs.map(({ points, label }) => [points, label])),
      })),
      bonus: mapValues(RUBRIC.bonuses, ({ points }) => points),
      limits: { blocked: 59 },
    },
    entry: ({ transcript, rubric, score }) => ({
      services: ['other', 'quillbase'].map((slug) => ({
        slug,
        listed: true,
        tags: ['notes'],
        verdict: 'blocked',
        wall: 'sms',
        score,
        ...rungs,
        ...mapValues(RUBRIC.bonuses, (_, id) => bonuses.includes(id)),
        transcript_sha256: slug === 'other' ? sha256(slug) : transcript,
        rubric_sha256: rubric,
      })),
    }),
  },
};

const written = (path, value) => (path.endsWith('.json') ? JSON.stringify(value, null, 2) : stringify(value));

/** The files of a repository whose one run is in runs/quillbase. The transcript does not say where the entry is. */
export function ownRepository({ paths: [entryPath, rubricPath], rubric, entry }, score = 59) {
  const { [ENTRY]: _, 'rubric/v1.0.json': ours, 'transcript.md': told, ...raw } = honest();
  const text = written(rubricPath, rubric);
  const transcript = told
    .replace(sha256(ours), sha256(text))
    .replace('rubric/v1.0.json', rubricPath)
    .replace(/\| Entry .*\n/, '');
  const run = Object.entries({ ...raw, 'transcript.md': transcript }).map(([path, content]) => [
    `runs/quillbase/${path}`,
    content,
  ]);
  const claim = entry({ transcript: sha256(transcript), rubric: sha256(text), score });
  return { [entryPath]: written(entryPath, claim), [rubricPath]: text, ...Object.fromEntries(run) };
}

export const CHECKLIST = {
  title: 'Ferry index',
  tests: [
    { code: 'timetable', gives: 30 },
    { code: 'booking', gives: 70 },
  ],
};

/** A repository whose rubric has one number for each dimension, and whose transcripts lie outside the runs' folders. */
export function passOrFail(rubric = CHECKLIST, ports = { skerry: ['booked', 70], holm: ['stopped', 0] }) {
  const method = JSON.stringify(rubric);
  const files = Object.entries(ports).flatMap(([slug, [outcome, booking]]) => {
    const diary = `# ${slug}\n\nOutcome: ${outcome}\n\n- timetable: 30\n- booking: ${booking}\n`;
    const answer = JSON.stringify({ port: slug, fares: [{ code: 'adult', gives: 12 }] });
    const entry = {
      slug,
      outcome,
      total: 30 + booking,
      marks: { timetable: 30, booking },
      answer: { digest: sha256(answer) },
      method: { digest: sha256(method) },
      diary: { digest: sha256(diary) },
    };
    return [
      [`ports/${slug}.json`, JSON.stringify(entry)],
      [`diaries/${slug}.md`, diary],
      [`raw/${slug}/answer.json`, answer],
    ];
  });
  return { 'method.json': method, ...Object.fromEntries(files) };
}
