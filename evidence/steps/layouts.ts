// Steps whose files are not named `NN-name.ext`: those with no number, and those with a folder each.
// The core audit reads none of these.

import { spanOf } from '../../schema/body.ts';
import { atPointer, isJsonObject, type Json, JsonNumber, parseJson } from '../../schema/exact-json.ts';
import { extensionsOf, parseStepName, type StepName } from '../../schema/step-name.ts';
import type { TextFile } from '../../schema/text.ts';
import type { Part } from './accounts.ts';

/** What a file may be called in a step's own folder, or after the step's name. */
const PART = 'body|head(?:ers?)?|hdrs?|res(?:p|ponse)?|req(?:uest)?|status|meta|stdout|stderr|out(?:put)?|err|exit|cmd';
const IS_PART = new RegExp(`^(?:${PART})(?:[-_](?:${PART}))?$`, 'i');
const ENDS_IN_PART = /^(.+?)[-_]((?:(?:response|request)[-_])?(?:body|headers)|response|stdout|stderr)$/i;
/** In one of these, `status.json` is of a step called status. */
const IS_FOLDER_OF_STEPS = /^(?:raw|out|steps|evidence|http|data|responses|headers|captures|docs|logs)$/i;
const IS_FOLDER_OF_PARTS = /^(?:headers|requests)$/i;

/** The name that a file would have with its step first and its purpose among its extensions: `a/body.json` is `a.body.json`. */
export function plainNameOf(path: string): string {
  const [base = '', folder = ''] = path.split('/').reverse();
  const [stem = '', ...extensions] = base.split('.');
  const isInOwnFolder = IS_PART.test(stem) && folder !== '' && !IS_FOLDER_OF_STEPS.test(folder);
  // A numbered step may be called `05-check-headers`.
  const suffixed = parseStepName(base) ? null : ENDS_IN_PART.exec(stem);
  const [, name = stem, part = ''] = isInOwnFolder ? [base, folder, stem] : (suffixed ?? []);
  const kind = IS_FOLDER_OF_PARTS.test(folder) ? folder.replace(/requests/i, 'request') : '';
  return [name, ...part.split(/[-_]/), kind, ...extensions].filter(Boolean).join('.');
}

/** The step that a file would be of, if the files of that name make one. */
export function looseStepOf(path: string): StepName {
  const name = plainNameOf(path);
  return parseStepName(name) ?? { number: '', name: name.replace(/\..*/s, '') };
}

const numberAt = (json: Json | undefined, ...keys: string[]): number | undefined =>
  keys
    .map((key) => atPointer(json, `/${key}`))
    .flatMap((value) => (value instanceof JsonNumber ? [Number(value.text)] : []))[0];

/** A file beside a body that holds only its status or exit status, or those and its headers as JSON. */
export function readStatusFile(file: TextFile, name: string): Part | undefined {
  const named = (pattern: RegExp) => extensionsOf(name).some((extension) => pattern.test(extension));
  const bare = /^\s*(?:HTTP\S* )?(\d{1,3})(?: [\w ]{1,40})?\s*$/.exec(file.text.slice(0, 200))?.[1];
  if (bare && named(/^(?:exit(?:_?code)?|rc)$/)) return { kind: 'step-line', exit: Number(bare) };
  if (bare && named(/^(?:status|(?:http_?)?code)$/)) {
    return { kind: 'step-line', [bare.length === 3 && !/^1[1-9]/.test(bare) ? 'status' : 'exit']: Number(bare) };
  }
  const json = named(/^(?:meta(?:data)?|info)$/) ? parseJson(file.text)?.value : undefined;
  if (json === undefined) return undefined;
  const status = numberAt(json, 'status', 'status_code', 'statusCode', 'http_code');
  const exit = numberAt(json, 'exit', 'exit_code', 'exitCode', 'returncode');
  if (status === undefined && exit === undefined) return undefined;
  const [fields, place] = [atPointer(json, '/headers'), spanOf(file, 0, file.text.length)];
  const headers = [...(isJsonObject(fields) ? fields : [])].flatMap(([key, value]) => {
    const text = value instanceof JsonNumber ? value.text : value;
    return typeof text === 'string' ? [{ name: key.toLowerCase(), value: text, place }] : [];
  });
  return { kind: 'step-line', status, exit, headers };
}
