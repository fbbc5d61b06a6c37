export { type JsonDocument, parseJson } from './json/parse.ts';
export { atPointer, formatPointer, parsePointer } from './json/pointer.ts';
export { equalJson, isJsonArray, isJsonObject, type Json, JsonNumber, stringifyJson } from './json/value.ts';
