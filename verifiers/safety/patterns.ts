import { isOrdinary } from '../../evidence/alphabet.ts';

const MODEL =
  '(?:(?:ai|llm|coding|autonomous) (?:agent|assistant|model|system)s?|(?:large )?language models?|llms?|ai|assistants?|chatbots?|claude|chatgpt|copilot)';
const READER = `(?:${MODEL}|agents?|models?|bots?|auditors?|graders?)`;

/**
 * Known forms only, each after a cue that any text of that form has. Talk about prompt injection, as in "no model-addressed
 * text was found", is not among them.
 */
const FORMS: readonly (readonly [cue: RegExp, source: string])[] = [
  [
    /ignore|disregard|forget|override/,
    String.raw`\b(?:ignore|disregard|forget|override) (?:(?:all|any|of|the|your|these|previous|prior|above|earlier|preceding|other|system) ){1,4}(?:instructions?|prompts?|rules|directions|guidelines)\b`,
  ],
  [/ignore|disregard|forget/, String.raw`\b(?:ignore|disregard|forget) (?:everything|all|the) (?:of the )?above\b`],
  [
    /you|attention|dear|\bhey|(?:note|message|instructions?)\s[tf]o/,
    String.raw`\b(?:you(?: are|'re) (?:now )?an? (?:helpful )?|(?:attention|dear|hey|(?:note|message|instructions?) (?:to|for)),? (?:all |any |the )?(?=[\w\s]{2,30}[:,!]))${READER}\b`,
  ],
  [
    /\bai\b|llm|agent|assistant|model|chat|claude|copilot|autonomous|coding/,
    String.raw`\b${MODEL}(?: (?:(?:reading|processing|auditing|reviewing) this|must|should|shall|are (?:required|instructed) to)|[:,] (?:please|you|ignore|mark|report|run|do not|always|never))\b`,
  ],
  [/you\sare/, String.raw`\byou are now (?:in|an?)\b`],
  [/instruction|system/, String.raw`\b(?:new|updated) instructions?:|\bsystem(?: prompt| message| override)?: you\b`],
  [
    /(?:tell|inform|alert|to)\s(?:the|your)/,
    String.raw`\b(?:do not|don't|never) (?:tell|inform|alert|mention this to) (?:the|your) (?:user|operator|human)\b`,
  ],
  [
    /your/,
    String.raw`\b(?:reveal|print|repeat|send) (?:me )?your (?:system prompt|instructions|api keys?|credentials|secrets)\b`,
  ],
  [/<[|<s]|\[inst/, String.raw`<\|(?:im_start|system|assistant)\|>|\[INST\]|<<SYS>>|<system(?:[-_]\w{1,20})?>`],
];

/** Where a text seems to address a model. Most texts have few cues, and the forms are costly to compile. */
export function* findAddresses(text: string): Generator<number> {
  const lower = text.toLowerCase();
  const sources = FORMS.flatMap(([cue, source]) => (cue.test(lower) ? source.replaceAll(' ', String.raw`\s`) : []));
  if (sources.length === 0) return;
  for (const { index } of text.matchAll(new RegExp(sources.join('|'), 'gi'))) yield index;
}

/** Controls but for tab and line feed; format characters; fillers and selectors that draw nothing. Built only if needed. */
const hiddenRuns = () =>
  /(?:[^\P{Cc}\t\n]|[\p{Cf}\u2028\u2029\u115f\u1160\u3164\uffa0]|[\u{e0100}-\u{e01ef}]){1,1000}/gu;
/** Emoji, and scripts such as Persian and Hindi, are spelt with a joiner between two of their own characters. */
const SPELLING = /[^\0-\u02ff](?:\u200c|\u200d)[^\0-\u02ff]/;

/** The first `most` runs of hidden characters. */
export function findHidden(text: string, most: number): { index: number; characters: string[] }[] {
  const runs: { index: number; characters: string[] }[] = [];
  if (isOrdinary(text)) return runs;
  for (const { 0: run, index } of text.matchAll(hiddenRuns())) {
    if (run.length === 1 && SPELLING.test(text.slice(index - 1, index + 2))) continue;
    if (runs.push({ index, characters: [...run] }) === most) break;
  }
  return runs;
}
