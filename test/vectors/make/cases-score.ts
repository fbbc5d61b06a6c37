// Sections 4 and 5: profiles, the score and the verdict.
import shipped from '../../../rubric/shipped/partial-restatement.json' with { type: 'json' };
import { seal } from './bundle.ts';
import { ACTIVE, BLOCKED, RUBRIC, run } from './runs.ts';

const withEntry = (entry, rubric = RUBRIC) => ({ run: seal(run({ entry, rubric })) });

const RESTATED = {
  rubric: { sha256: shipped.restates },
  dimensions: { access: 25, payment: 20, interface: 20, completion: 8, docs: 10 },
  bonuses: [],
};
const restated = (entry) => ({
  run: seal(run({ entry: { ...RESTATED, ...entry }, files: { 'rubric.json': undefined } })),
});

const OWN_RUBRIC = {
  criteria: [
    { id: 'access', levels: [{ worth: 0 }, { worth: 10 }] },
    { id: 'docs', levels: [{ worth: 0 }, { worth: 10 }] },
  ],
  extras: { 'open-sdk': 3 },
  penalties: { outage: -4 },
  ceiling: 10,
};
const PROFILE = {
  entries: [
    {
      'rubric.sha256': '/probes/*/rules',
      'transcript.sha256': '/probes/*/log',
      verdict: '/probes/*/result',
      'blocker.kind': '/probes/*/wall',
      'dimensions.name': '/probes/*/marks/*#',
      'dimensions.points': '/probes/*/marks/*',
      'bonuses.name': '/probes/*/flags/*#',
      'bonuses.if': '/probes/*/flags/*',
      'findings.name': '/probes/*/faults/*',
      score: '/probes/*/total',
      pass_when: '/check',
    },
  ],
  rubrics: [
    {
      'dimensions.name': '/criteria/*/id',
      'rungs.points': '/criteria/*/levels/*/worth',
      'bonuses.name': '/extras/*#',
      'bonuses.points': '/extras/*',
      'findings.name': '/penalties/*#',
      'findings.points': '/penalties/*',
      'cap.points': '/ceiling',
    },
  ],
  rules: { passed: ['done'], cap: 'below', counted: ['awarded'], not_dimensions: ['sum'] },
};
const STOPPED = { result: 'stopped', wall: 'phone', total: 9 };

/** A run in an index's own shape. Its entry holds two probes, and `probe` changes the one that is this run's. */
function own({ probe = {}, entry = {}, profile = {}, rubric = OWN_RUBRIC } = {}) {
  const write = (pins) => {
    const ours = {
      rules: `sha256:${pins.rubric}`,
      log: pins.transcript,
      result: 'done',
      marks: { access: 10, docs: 10, sum: 20 },
      flags: { 'open-sdk': 'awarded' },
      total: 23,
    };
    return {
      probes: [
        { ...ours, log: '0'.repeat(64), total: 1 },
        { ...ours, ...probe },
      ],
      check: [ACTIVE],
      ...entry,
    };
  };
  const files = profile ? { 'probeseal.yaml': JSON.stringify({ ...PROFILE, ...profile }) } : {};
  return { run: seal(run({ entry: write, rubric, files })) };
}
const { 'cap.points': _, ...UNCAPPED } = PROFILE.rubrics[0];
const LISTING = {
  rubric: {
    ...OWN_RUBRIC,
    caps: { stopped: 15, abandoned: 5 },
    results: ['done', 'stopped'],
    walls: ['phone'],
    grades: [{ from: 0, name: 'poor' }],
  },
  profile: {
    rubrics: [
      {
        ...UNCAPPED,
        'cap.points': '/caps/*',
        'cap.verdict': '/caps/*#',
        'verdicts.name': '/results/*',
        'blockers.name': '/walls/*',
        'bands.from': '/grades/*/from',
        'bands.label': '/grades/*/name',
      },
    ],
  },
};

/** An entry in our own shape, beside a profile with this layout. */
const beside = (layout, entry = {}) => ({
  run: seal(run({ entry, files: { 'probeseal.yaml': JSON.stringify({ entries: [layout] }) } })),
});

export default {
  'score-raised': ['failed score.mismatch', withEntry({ score: 24 })],
  'score-unpublished': ['incomplete score.unpublished', withEntry({ score: undefined })],
  'score-held-to-the-maximum': ['verified stated', withEntry({ dimensions: { access: 20, docs: 10 }, score: 30 })],
  'score-held-to-zero': [
    'verified stated',
    withEntry({ dimensions: { access: 10, docs: 0 }, findings: ['outage'], score: 0 }),
  ],
  'score-capped': ['verified stated', withEntry(BLOCKED)],
  'score-past-the-cap': ['failed score.mismatch', withEntry({ ...BLOCKED, score: 13 })],
  'no-rungs': ['incomplete', withEntry({ dimensions: undefined })],
  'rung-missing': ['failed score.missing-dimension', withEntry({ dimensions: { docs: 10 } })],
  'rung-off-the-ladder': ['failed score.off-ladder', withEntry({ dimensions: { access: 15, docs: 10 } })],
  'dimension-unknown': [
    'failed score.unknown-dimension',
    withEntry({ dimensions: { access: 10, docs: 10, charm: 5 } }),
  ],
  'bonus-unknown': ['failed score.unknown-bonus', withEntry({ bonuses: ['charm'] })],
  'bonus-repeated': ['failed score.repeated-bonus', withEntry({ bonuses: ['open-sdk', 'Open SDK'] })],
  'finding-unknown': ['failed score.unknown-finding', withEntry({ findings: ['rudeness'] })],
  'finding-repeated': ['failed score.repeated-finding', withEntry({ findings: ['outage', 'outage'] })],
  restated: ['incomplete score.restated', restated({})],
  'restated-in-part': [
    'incomplete score.not-restated verdict.not-restated',
    restated({ bonuses: ['charm'], blocker: 'captcha' }),
  ],

  'verdict-absent': ['incomplete', withEntry({ verdict: undefined })],
  'verdict-unknown': ['failed verdict.unknown-verdict', withEntry({ verdict: 'splendid' })],
  'verdict-below-its-bound': [
    'failed verdict.condition',
    withEntry({ dimensions: { access: 0, docs: 10 }, score: 13 }),
  ],
  'verdict-claims-no-task': ['verified stated', withEntry({ verdict: 'skipped' })],
  'blocker-as-text': ['verified stated', withEntry({ ...BLOCKED, blocker: 'SMS' })],
  'blocker-unknown': ['failed verdict.unknown-blocker', withEntry({ ...BLOCKED, blocker: 'captcha' })],
  'blocker-absent': ['failed verdict.no-blocker', withEntry({ ...BLOCKED, blocker: 'none' })],
  'blocker-absent-from-a-partial-entry': ['incomplete', withEntry({ ...BLOCKED, blocker: undefined, slug: undefined })],
  'blocker-above-its-bound': [
    'failed verdict.condition',
    withEntry({ ...BLOCKED, dimensions: { access: 10, docs: 10 } }),
  ],
  'blocker-needless': [
    'verified stated verdict.needless-blocker',
    withEntry({ blocker: 'sms' }, { ...RUBRIC, blockers: { sms: {} } }),
  ],

  profile: ['verified stated', own()],
  'profile-absent': ['incomplete', own({ profile: null })],
  'profile-broken': ['incomplete schema.profile', own({ profile: { rules: { cap: 99 } } })],
  'profile-score-raised': ['failed score.mismatch', own({ probe: { total: 24 } })],
  'profile-bonus-not-counted': ['verified stated', own({ probe: { flags: { 'open-sdk': 'denied' }, total: 20 } })],
  'profile-signed-finding': ['verified stated', own({ probe: { faults: ['outage'], total: 19 } })],
  'profile-one-below-the-cap': ['verified stated', own({ probe: STOPPED })],
  'profile-at-the-cap': ['failed score.mismatch', own({ probe: { ...STOPPED, total: 10 } })],
  'profile-leaves-out-the-cap': [
    'verified stated',
    own({ probe: { ...STOPPED, total: 23 }, profile: { rubrics: [UNCAPPED] } }),
  ],
  'profile-passes-a-blocked-run': ['incomplete verdict.needless-blocker', own({ probe: { wall: 'phone' } })],
  'profile-no-probe-pins-the-run': ['incomplete schema.profile', own({ probe: { log: '1'.repeat(64) } })],
  'profile-points-at-nothing': ['incomplete schema.profile', own({ probe: { total: undefined } })],
  'profile-points-at-another-type': ['incomplete schema.profile', own({ probe: { total: 'many' } })],
  'profile-overrides-our-key': [
    'failed schema.profile score.mismatch',
    own({ entry: { score: 30, bonuses: ['open-sdk'], findings: [] } }),
  ],
  'profile-misses-the-rubric': [
    'incomplete schema.profile score.other-shape',
    own({ rubric: { ...OWN_RUBRIC, extras: undefined } }),
  ],
  'profile-second-layout-fits': [
    'verified stated',
    own({ profile: { rubrics: [{ 'dimensions.name': '/axes/*#', 'rungs.points': '/axes/*/*' }, ...PROFILE.rubrics] } }),
  ],

  'rungs-fold-alike': ['verified stated', withEntry({ dimensions: { Access: 20, access: 10, docs: 10 } })],
  'profile-counts-a-word-as-a-name': ['verified stated', own({ probe: { flags: { 'open-sdk': 'Awarded' } } })],
  'profile-lacks-the-rubric-pin': ['incomplete schema.profile', own({ probe: { rules: undefined } })],
  'profile-cap-for-a-verdict': ['verified stated', own({ probe: { ...STOPPED, total: 14 }, ...LISTING })],
  'profile-lists-the-verdicts': ['failed verdict.unknown-verdict', own({ probe: { result: 'splendid' }, ...LISTING })],
  'profile-lists-the-blockers': [
    'failed verdict.unknown-blocker',
    own({ probe: { ...STOPPED, wall: 'captcha', total: 14 }, ...LISTING }),
  ],
  'profile-first-of-numbered-blockers': [
    'failed verdict.unknown-blocker',
    own({
      probe: { ...STOPPED, wall: { b: 'phone', 1: 'captcha' }, total: 14 },
      ...LISTING,
      profile: { ...LISTING.profile, entries: [{ ...PROFILE.entries[0], 'blocker.kind': '/probes/*/wall/*' }] },
    }),
  ],
  'profile-fewest-misfits': [
    'failed schema.profile score.off-ladder',
    own({
      probe: { marks: { access: 15, docs: 10 } },
      profile: {
        entries: [
          { ...PROFILE.entries[0], score: '/no', 'dimensions.name': '/no/*#' },
          { ...PROFILE.entries[0], score: '/no' },
        ],
      },
    }),
  ],
  'profile-over-a-faulty-key': ['verified stated', own({ entry: { dimensions: ['of another kind'] } })],
  'profile-adds-a-rung-of-zero': [
    'verified stated',
    own({
      probe: { marks: { access: 10, docs: 0 }, total: 13 },
      rubric: { ...OWN_RUBRIC, criteria: ['access', 'docs'].map((id) => ({ id, levels: [{ worth: 10 }] })) },
      profile: { rules: { ...PROFILE.rules, zero: true } },
    }),
  ],
  'profile-beside-a-slip': [
    'failed schema.entry-type',
    {
      run: seal(
        run({
          entry: { reference_task: true, findings: [], egress: { blocked_hosts: 'a list' } },
          files: { 'probeseal.yaml': JSON.stringify({ entries: [{ verdict: '/verdict' }] }) },
        }),
      ),
    },
  ],
  'profile-flag-is-a-mapping': ['incomplete schema.profile', own({ probe: { flags: { charm: {} }, total: 20 } })],
  'profile-for-another-shape': ['verified stated', beside({ 'rubric.sha256': '/rubric' })],
  'profile-finds-nothing': ['verified stated', beside({ score: '/total' })],
  'profile-finds-another-score': ['incomplete schema.profile', beside({ score: '/total' }, { total: 30 })],
};
