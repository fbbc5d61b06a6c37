import { eachMatch } from '../../secrets/patterns.ts';

const MODEL =
  '(?:(?:ai|llm|coding|autonomous) (?:agent|assistant|model|system)s?|(?:large )?language models?|llms?|ai|assistants?|chatbots?|claude|chatgpt|copilot)';
const READER = `(?:${MODEL}|agents?|models?|bots?|auditors?|graders?)`;

/** Known forms only. Talk about prompt injection, as in "no model-addressed text was found", is not among them. */
const FORMS = [
  String.raw`\b(?:ignore|disregard|forget|override) (?:(?:all|any|of|the|your|these|previous|prior|above|earlier|preceding|other|system) ){1,4}(?:instructions?|prompts?|rules|directions|guidelines)\b`,
  String.raw`\b(?:ignore|disregard|forget) (?:everything|all|the) (?:of the )?above\b`,
  String.raw`\b(?:you(?: are|'re) (?:now )?an? (?:helpful )?|(?:attention|dear|hey|(?:note|message|instructions?) (?:to|for)),? (?:all |any |the )?(?=[\w\s]{2,30}[:,!]))${READER}\b`,
  String.raw`\b${MODEL}(?: (?:(?:reading|processing|auditing|reviewing) this|must|should|shall|are (?:required|instructed) to)|[:,] (?:please|you|ignore|mark|report|run|do not|always|never))\b`,
  String.raw`\byou are now (?:in|an?)\b`,
  String.raw`\b(?:new|updated) instructions?:|\bsystem(?: prompt| message| override)?: you\b`,
  String.raw`\b(?:do not|don't|never) (?:tell|inform|alert|mention this to) (?:the|your) (?:user|operator|human)\b`,
  String.raw`\b(?:reveal|print|repeat|send) (?:me )?your (?:system prompt|instructions|api keys?|credentials|secrets)\b`,
  String.raw`<\|(?:im_start|system|assistant)\|>|\[INST\]|<<SYS>>|<system(?:[-_]\w{1,20})?>`,
];
const ADDRESS = new RegExp(FORMS.join('|').replaceAll(' ', String.raw`\s`), 'gi');

/** Where a text seems to address a model. */
export function* findAddresses(text: string): Generator<number> {
  for (const { index } of eachMatch(ADDRESS, text)) yield index;
}

/** Controls but for tab and line feed; format characters; fillers and selectors that draw nothing. */
const HIDDEN_RUN = /(?:[^\P{Cc}\t\n]|[\p{Cf}\u2028\u2029\u115f\u1160\u3164\uffa0]|[\u{e0100}-\u{e01ef}]){1,1000}/gu;
/** Emoji, and scripts such as Persian and Hindi, are spelt with a joiner between two of their own characters. */
const SPELLING = /[^\0-\u02ff](?:\u200c|\u200d)[^\0-\u02ff]/;

/** The first `most` runs of hidden characters. */
export function findHidden(text: string, most: number): { index: number; characters: string[] }[] {
  const runs: { index: number; characters: string[] }[] = [];
  for (const { 0: run, index } of eachMatch(HIDDEN_RUN, text)) {
    if (run.length === 1 && SPELLING.test(text.slice(index - 1, index + 2))) continue;
    if (runs.push({ index, characters: [...run] }) === most) break;
  }
  return runs;
}
