// What people call the parts of a rubric and an entry. Each is tested against keys as `wordsOf` spells them.
export const TABLES = {
  bonuses: /\b(?:bonus(?:es)?|extras?|credits?|rewards?|uplifts?|boosts?|badges?|perks?|add ?ons?)\b/,
  findings: /\b(?:findings?|penalt(?:y|ies)|deductions?|demerits?|malus(?:es)?)\b/,
  blockers: /\b(?:blockers?|blocked (?:by|on|at)|walls?|obstacles?|barriers?|impediments?|stopped (?:by|at))\b/,
  verdicts: /\b(?:verdicts?|outcomes?|status(?:es)?|results?|conclusions?)\b/,
  bands: /\b(?:bands?|grades?|grading|ratings?|tiers?|brackets?)\b/,
} as const;

export const POINTS = [
  /^(?:points?|pts)$/,
  /^(?!.*\b(?:max\w*|of|possible|weight)\b).*\b(?:points?|pts|score|value|awarded|earned|worth|amount|adds?|delta|rung|marks?)\b/,
  /^level$/,
];
export const SCALE = /\b(?:max\w*|possible|weights?|out of)\b/;
export const MARKS = /\b(?:dimensions|criteria|axes|checks|rungs|marks|scores|points|breakdown)$/;
export const NAME = [/^(?:id|key|slug|code)$/, /\b(?:id|key|slug|code|kind|type)$/, /^name$/];
export const LABEL = [
  /^label$/,
  /^(?:criterion|criteria|condition|description|desc|text|meaning|means|when|if|summary|definition)$/,
  /^(?:title|name|grade|band)$/,
];

export const CAP = /\b(?:caps?|capped|ceilings?|clamp\w*|limits?)\b/;
export const THRESHOLD = /\b(?:thresholds?|line|cut ?off|bar|pass(?:ing)? (?:mark|score)|below|under)\b/;
export const MOST = /\b(?:max|maximum|most|total|out of|possible)\b/;
export const NOT_PASSED =
  /\b(?:un(?:verified|finished|completed|less)|not|non|blocked|fail\w*|incomplete|partial|without)\b/;

/** A verdict that says by itself that the task did not pass. */
export const STOPPED = new RegExp(
  `${NOT_PASSED.source}|\\b(?:stopped|denied|refused|rejected|aborted|abandoned|errors?)\\b`,
);

export const PASSED =
  /^(?:task |fully )?(?:complete|completed|pass|passed|success|successful|succeeded|verified|done|finished|ok)$/;
export const YES = /^(?:y|yes|true|on|awarded|granted|earned|met|applied|counted|recorded|found|present)$/;

/** The whole key of a rubric's highest score. */
export const MAXIMUM = /^(?:max(?:imum)?(?: (?:score|points|total))?|(?:score|points|total) max(?:imum)?|out of)$/;
