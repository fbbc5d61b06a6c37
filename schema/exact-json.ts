export { type JsonDocument, membersAt, parseJson } from './exact-json/parse.ts';
export { atPointer, formatPointer, parsePointer } from './exact-json/pointer.ts';
export { equalJson, isJsonArray, isJsonObject, type Json, JsonNumber, stringifyJson } from './exact-json/value.ts';
