import { basename, resolve } from 'node:path';
import { loadRun } from '../../evidence/load.ts';
import type { Recording } from '../../evidence/recording.ts';
import type { Run } from '../../evidence/run.ts';
import type { Entry } from '../../rubric/entry.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { compareText } from '../../schema/paths.ts';
import { sealFolder } from '../../store/folder/seal.ts';
import { parseSlug } from '../../store/folder/slug.ts';
import { settledRecording } from '../stage.ts';
import { egressOf } from '../traffic.ts';

/** One period in which our proxy ran: a sandbox lifetime of `record`, or a session of `proxy`. */
export interface Period {
  readonly allowlist: readonly string[];
  readonly up: string;
  readonly down: string | undefined;
}

/** What a draft is about. */
export interface Subject {
  readonly slug: string;
  readonly entryPath: string;
  readonly probe: { readonly id: string; readonly mode: string | undefined; readonly date: string | undefined };
  readonly egress: Entry['egress'];
  /** Absent if the steps were taken with no `record` around them. */
  readonly recording: Recording | undefined;
  readonly periods: readonly Period[];
  /** The folder as `archive` would seal it, so every byte is already masked. */
  readonly run: Run;
  readonly notes: readonly string[];
}

export interface SubjectOptions {
  readonly target?: string | undefined;
  /** The profile, if it is not the nearest. */
  readonly profile?: string | undefined;
  readonly secretEnv?: readonly string[] | undefined;
}

function slugFor(
  folder: string,
  recording: Recording | undefined,
  target: string | undefined,
  earlier?: string,
): string {
  const slug = parseSlug(target ?? recording?.target ?? earlier ?? basename(resolve(folder)));
  if (earlier !== undefined && earlier !== slug) {
    throw new ProbesealError('conflict', `the earlier run is a probe of ${earlier}, not ${slug}`, {
      hint: `Give --like a run of the same target, such as ${slug}@latest.`,
    });
  }
  if (!recording || recording.target === slug) return slug;
  throw new ProbesealError('conflict', `${folder} holds a probe of ${recording.target}, not ${slug}`, {
    hint: 'Leave out --target.',
  });
}

function periodsOf(recording: Recording | undefined, { captures }: Run): Period[] {
  if (recording) return recording.lifetimes.map(({ allowlist, up, end }) => ({ allowlist, up, down: end?.down }));
  const sessions = [...captures.sessions.values()].sort((a, b) => compareText(a.started, b.started));
  return sessions.map(({ allowlist, started, end }) => ({ allowlist, up: started, down: end?.at }));
}

/** What an entry says of a sidecar's egress. */
const sidecarEgress = (periods: readonly Period[], { egress }: Run): Entry['egress'] =>
  periods.length === 0
    ? undefined
    : {
        allowlist: [...new Set(periods.flatMap(({ allowlist }) => allowlist))],
        blocked_hosts: egress.hosts.filter(({ blocked }) => blocked > 0).length,
      };

/** `earlier` is the target of the run that the draft is to be like. */
export async function readSubject(
  folder: string,
  { target, profile, secretEnv }: SubjectOptions,
  earlier?: string,
): Promise<Subject> {
  const recording = await settledRecording(folder);
  const { source, notes } = await sealFolder(folder, { profile, secretEnv });
  const run = await loadRun(source);
  if (!recording && !run.steps.some(({ response }) => response)) {
    throw new ProbesealError('not-found', `${folder} holds no recorded probe and no step`, {
      file: folder,
      hint: 'Name the folder that "probeseal record" or "probeseal step" wrote to, or one with a HAR file or the log of Claude Code or Codex.',
    });
  }
  const slug = slugFor(folder, recording, target, earlier);
  const mode = recording?.lifetimes.at(-1)?.mode;
  const periods = periodsOf(recording, run);
  const start = periods[0]?.up ?? run.steps.find(({ at }) => at !== undefined)?.at;
  const date = start === undefined ? undefined : new Date(start).toISOString().slice(0, 10);
  const probe = { id: mode ? `${slug}-${mode}` : slug, mode, date };
  const egress = recording ? await egressOf(folder, recording) : sidecarEgress(periods, run);
  return { slug, entryPath: `entries/${slug}.yaml`, probe, egress, recording, periods, run, notes };
}
