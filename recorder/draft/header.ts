import { paidIn } from '../../evidence/captures/payments.ts';
import { type RecordedLifetime, type Recording, secretNamesOf } from '../../evidence/recording.ts';
import { formatDollars } from '../../schema/dollars.ts';
import { formatTime } from '../../schema/words.ts';
import type { Captures } from '../../verifiers/core/steps/captures.ts';
import { type Answers, withWhy } from './answers.ts';
import { comment, span, spans, TODO, table } from './markdown.ts';
import { allowsAny, asksForBlocker, type Scorable } from './rubric.ts';
import type { Period, Subject } from './subject.ts';

type Row = readonly [label: string, cell: string];

const seconds = (time: string): number => Math.floor(Date.parse(time) / 1000);

function clockRows(periods: readonly Period[]): Row[] {
  const [first, last] = [periods[0]?.up, periods.at(-1)?.down];
  if (!first || !last) return [];
  const [up, down] = [seconds(first), seconds(last)];
  return [
    ['Sandbox up', formatTime(up * 1000)],
    ['Sandbox down', formatTime(down * 1000)],
    ['Wall clock', `${down - up} s (epoch ${up} → ${down})`],
  ];
}

function carriedIn(recording: Recording, { sessions }: Captures): Row {
  const all = [...sessions.values()];
  const isEnforced =
    recording.lifetimes.every(({ capture }) => capture) && all.every(({ tunnels }) => tunnels.length === 0);
  const lent = [...new Set(all.flatMap((session) => session.stand_ins))];
  const names = secretNamesOf(recording);
  const cap = Math.max(...recording.lifetimes.map((lifetime) => Number(lifetime.spend_cap_usd)));
  const secrets = `${spans(names) || 'none'}${lent.length > 0 ? `; the proxy alone held ${spans(lent)}` : ''}`;
  return [
    'Secrets carried in',
    `${secrets}. \`PROBE_SPEND_CAP_USD=${cap}\`, which is ${isEnforced ? 'enforced' : 'not enforced'}`,
  ];
}

function capRows({ sessions }: Captures): Row[] {
  const caps = [...sessions.values()].map((session) => Number(session.spend_cap_usd));
  return caps.length > 0 ? [['Spend cap', `$${Math.max(...caps)}`]] : [];
}

/** The proxy sees only some ways to pay, so the sum is still the operator's to give. */
function spent({ exchanges }: Captures): string {
  const { accepted } = paidIn(exchanges);
  return accepted > 0n
    ? `${TODO} ${comment(`The target accepted captured payments of $${formatDollars(accepted)}.`)}`
    : TODO;
}

function modeRows({ recording, probe: { mode } }: Subject): Row[] {
  const gated = mode !== 'gate' && recording?.lifetimes.some((lifetime) => lifetime.mode === 'gate');
  return mode ? [['Mode', gated ? `${span(mode)} after \`gate\`` : span(mode)]] : [];
}

export function headerTable(subject: Subject, file: Scorable, answers: Answers): string {
  const { path, sha256 } = file;
  const { recording, probe } = subject;
  const judged = (topic: 'verdict' | 'blocker') => {
    const { value, why } = answers(topic);
    return withWhy(value === TODO ? value : span(value), why);
  };
  const rows: Row[] = [
    ['Entry', span(subject.entryPath)],
    ['Target', subject.slug],
    ...modeRows(subject),
    ['Probe id', span(probe.id)],
    ['Rubric', `${span(path)} sha256 ${span(sha256)}`],
    ['Date', probe.date ?? TODO],
    ...clockRows(subject.periods),
    ['Real money spent', spent(subject.run.captures)],
    ['Human interventions', TODO],
    ['Verdict', judged('verdict')],
    ...(asksForBlocker(file, subject.run.profile) ? [['Blocker', judged('blocker')] as const] : []),
    recording ? carriedIn(recording, subject.run.captures) : ['Secrets carried in', TODO],
    ...(recording ? [] : capRows(subject.run.captures)),
  ];
  return table(['', ''], rows);
}

/** How to fill in the header. */
export function headerAdvice({ run }: Subject, file: Scorable): string {
  const { verdicts, blockers = {} } = file.rubric;
  const passing = Object.keys(verdicts).filter((name) => verdicts[name]?.task_passed);
  const ofVerdict = allowsAny(file, 'verdicts')
    ? `The verdict is your index's own word. Those that say the task passed: ${passing.join(', ') || 'none'}.`
    : `The verdict is one of: ${Object.keys(verdicts).join(', ')}.`;
  const ofBlocker = allowsAny(file, 'blockers')
    ? "The blocker is your index's own word, or none."
    : `The blocker is one of: ${['none', ...Object.keys(blockers)].join(', ')}.`;
  const advice = [
    'What the evidence cannot show is left for the operator, who then runs "probeseal draft --finish".',
    'Give money as $0.00, and interventions as a number.',
    ofVerdict,
    ...(asksForBlocker(file, run.profile) ? [ofBlocker] : []),
  ];
  return comment(advice.join('\n     '));
}

function ending({ end }: RecordedLifetime): string {
  if (!end || end.cause === 'lost') return 'was cut short when its recorder was killed';
  const how = { exit: 'ended', timeout: 'timed out', interrupt: 'was interrupted' }[end.cause];
  return `${how} with status ${end.exit}`;
}

/** The allowlists, and how each lifetime went. Lifetimes may be less than a second apart, so theirs are exact times. */
export function sandboxBlocks({ recording, periods, run: { scrub } }: Subject): string[] {
  if (periods.length === 0) return [];
  const [only] = periods.length === 1 ? periods : [];
  const rows = periods.map(({ allowlist, up, down = '' }, at) => [`${at + 1}`, spans(allowlist), up, down]);
  const accounts = (recording?.lifetimes ?? []).map((lifetime, index) => {
    const discarded = (lifetime.end?.discarded ?? []).map(({ path }) => scrub(path));
    return [
      `${only ? 'The probe' : `The probe of run ${index + 1}`}, ${span(scrub(lifetime.command))}, ${ending(lifetime)}.`,
      ...(lifetime.env.length > 0 ? [`It was given ${spans(lifetime.env)}.`] : []),
      ...(discarded.length > 0 ? [`The recorder did not keep its ${spans(discarded)}.`] : []),
    ].join(' ');
  });
  return [
    recording
      ? 'Recorded by `probeseal record`, in a sandbox whose only way out is an allowlisting proxy.'
      : "Captured by `probeseal proxy`, beside a sandbox of the operator's own. The times are the proxy's.",
    only ? `Allowlist: ${spans(only.allowlist)}.` : table(['run', 'allowlist', 'up', 'down'], rows),
    ...accounts,
  ];
}
