// What a verdict rests on, supposing that its audit passes.
import { parseUrl } from '../../rubric/conditions/url.ts';
import { lookUp } from '../../rubric/names.ts';
import type { Level } from '../../schema/report.ts';
import { listOf, plural } from '../../schema/words.ts';
import { type Ground, groundsOf } from './grounds.ts';
import type { CoreRun } from './run.ts';

interface LevelReached {
  readonly level: Level;
  /** What the level means here, and so what would raise it. It follows the word "verified". */
  readonly meaning: string;
  readonly uncited: string[];
  readonly hosts: string[];
}

export const hostOf = (written: string): string | undefined =>
  parseUrl(written.includes('://') ? written : `https://${written}`)?.hostname;

/** The target's host and its subdomains, and each host on the entry's allowlist. */
export function isTargets({ entry }: CoreRun, host: string): boolean {
  const target = hostOf(entry?.value.target?.trim() ?? '')?.replace(/^www\./, '');
  const listed = (entry?.value.egress?.allowlist ?? []).map(hostOf);
  return (target !== undefined && `.${host}`.endsWith(`.${target}`)) || listed.includes(host);
}

/** Such as "3 rungs and the blocker cite no evidence". */
function sayUncited(grounds: readonly Ground[]): string {
  const count = (wanted: Ground['topic']) => grounds.filter(({ topic }) => topic === wanted).length;
  const parts = [
    count('rung') > 0 && plural(count('rung'), 'rung'),
    count('bonus') > 0 && plural(count('bonus'), 'bonus', 'bonuses'),
    count('finding') > 0 && plural(count('finding'), 'finding'),
    ...grounds.flatMap(({ topic, name }) => (topic === 'blocker' ? [name ? 'the blocker' : 'the verdict'] : [])),
  ].filter((part) => part !== false);
  return `${listOf(parts)} ${grounds.length === 1 ? 'cites' : 'cite'} no evidence`;
}

/** `isNotarised` says that notaries whom the auditor trusts signed every capture. */
export function levelOf(run: CoreRun, isNotarised = false): LevelReached {
  const { rubric, judgement } = run.assessment;
  const { passWhen, judgements } = groundsOf(run);
  const ofTask = lookUp(rubric?.verdicts, judgement.verdict)?.task_passed ? [passWhen] : [];
  const cited = [...ofTask, ...judgements.filter(({ counts }) => counts).map(({ conditions }) => conditions)];
  const bare = judgements.filter(({ counts, conditions }) => counts && conditions.length === 0);
  const read = cited.flat().flatMap((tested) => tested.read);
  const captured = read.filter(({ origin }) => origin === 'capture');
  const hosts = [...new Set(captured.map(({ url }) => parseUrl(url)?.hostname ?? ''))].sort();
  const at = (level: Level, meaning: string): LevelReached => ({
    level,
    meaning,
    uncited: bare.map(({ topic, name }) => (topic === 'blocker' ? topic : name)),
    hosts,
  });

  if (run.manifest.version === 1) return at('stated', "on the operator's word: a format 1 run cannot cite evidence");
  if (bare.length > 0) return at('stated', `on the operator's word: ${sayUncited(bare)}`);
  const holds = cited.every(
    (conditions) => conditions.length > 0 && conditions.every(({ result }) => result === 'true'),
  );
  if (!holds) return at('stated', "on the operator's word: some of the cited evidence does not hold");
  if (captured.length < read.length)
    return at('evidenced', "on the probe's own files: every point cites them, and no proxy captured them all");
  const strangers = hosts.filter((host) => !isTargets(run, host));
  if (strangers.length > 0)
    return at('evidenced', `on captured traffic, some of it from ${listOf(strangers)}, which the entry does not list`);
  if (isNotarised)
    return at('notarised', `on traffic with ${listOf(hosts)} that a notary whom you trust captured and signed`);
  return at(
    'recorded',
    `on traffic with ${listOf(hosts)} that was captured out of the probe's reach; no trusted notary vouches for it`,
  );
}
