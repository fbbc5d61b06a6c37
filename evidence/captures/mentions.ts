import type { Capture } from '../../verifiers/core/steps/captures.ts';
import type { Run } from '../run.ts';

const METHOD = /\b(?:POST|PUT|PATCH|DELETE)\b/g;
/** A path, alone or at the end of a URL; a capture's file; or a step's label. */
const NAME =
  /(?<=^|[\s"'`(<=]|\/\/[^\s/]{1,260}|\$\{?\w{1,40}\}?)\/[^\s"'`<>?#)]*|capture\/\d{4,}|\b\d{2,3}[a-z]?-[\w-]+/g;

/** All that a text names, each also with the methods that its line gives. */
function namesIn(text: string): Set<string> {
  const names = new Set<string>();
  for (const line of text.split('\n')) {
    const methods = new Set([
      ...(line.match(METHOD) ?? []),
      ...(/ (?:-d|-F|--data|--json|--form)/.test(line) ? ['POST'] : []),
    ]);
    for (const written of line.match(NAME) ?? []) {
      const name = written.replace(/[.,:;]$/, '');
      names.add(name);
      for (const method of methods) names.add(`${method} ${name}`);
    }
  }
  return names;
}

/**
 * The captured requests of which the transcript says nothing. It mentions one by its capture's file, by its path (with the
 * method, if that changes something), or by its step, unless that step is a program which made several.
 */
export function unmentioned({ transcript, steps, captures }: Run): Capture[] {
  const names = namesIn(transcript?.file.text ?? '');
  const told = steps
    .filter((step) => step.quoted || names.has(step.label))
    .flatMap((step) => (step.captures.length === 1 || step.own?.status !== undefined ? step.captures : []));
  const ofSteps = new Set(told);
  return captures.exchanges.filter((capture) => {
    const { method, url, place } = capture;
    const path = url.replace(/^\w+:\/\/[^/]*|[?#].*/gs, '');
    const request = method.match(METHOD) ? `${method} ${path}` : path;
    return !ofSteps.has(capture) && !names.has(request) && !names.has(place.file.replace('.json', ''));
  });
}
