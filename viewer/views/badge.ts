import type { CheckStatus, Level, Outcome } from '../../schema/report.ts';
import { LEVEL_MEANINGS } from '../../verifiers/levels.ts';
import { type Content, type Html, html } from '../html.ts';

/** Each tone has a shape as well as a colour. */
export type Tone = 'good' | 'bad' | 'warn' | 'open' | 'quiet' | 'info';

const RING = 'M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13z';

const SHAPES: Record<Tone | 'seal', string> = {
  good: `${RING}M5.2 8.2l2 2 3.7-4.2`,
  bad: 'M5.3 1.5h5.4l3.8 3.8v5.4l-3.8 3.8H5.3l-3.8-3.8V5.3zM5.7 5.7l4.6 4.6m0-4.6-4.6 4.6',
  warn: 'M8 2l6.6 11.7H1.4zM8 6.6v3m0 2v.1',
  open: `${RING}M6.2 6.4A1.8 1.8 0 1 1 8 8.2V9m0 2.2v.1`,
  quiet: 'M4.5 8h7',
  info: `${RING}M8 7.4v3.7M8 5v.1`,
  seal: 'M8 1.2l5.9 3.4v6.8L8 14.8l-5.9-3.4V4.6zM8 5.7a2.3 2.3 0 1 0 0 4.6 2.3 2.3 0 0 0 0-4.6z',
};

export const TONES: Record<Outcome | CheckStatus, Tone> = {
  verified: 'good',
  incomplete: 'open',
  failed: 'bad',
  pass: 'good',
  fail: 'bad',
  unchecked: 'open',
  'not-applicable': 'quiet',
};

export const icon = (shape: Tone | 'seal'): Html =>
  html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="${SHAPES[shape]}"/></svg>`;

export const badge = (tone: Tone, words: Content): Html =>
  html`<span class="badge ${tone}">${icon(tone)}${words}</span>`;

export const levelPill = (level: Level | null | undefined): Content =>
  level && html` <span class="level" title="${LEVEL_MEANINGS[level]}">${level}</span>`;

/** The outcome, and beside it the level. */
export const outcomeBadge = ({ outcome, level }: { readonly outcome: Outcome; readonly level?: Level | null }): Html =>
  html`${badge(TONES[outcome], outcome)}${levelPill(level)}`;

export const notice = (tone: Tone, words: Content): Html =>
  html`<div class="notice ${tone}">${icon(tone)}<div>${words}</div></div>`;
