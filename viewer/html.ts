import { escapeUTF8 } from 'entities/escape';
import { platform } from '#platform';
import { showHidden } from '../evidence/hidden.ts';

/** Markup. Only `html` makes one, and it escapes every string on the way in, so evidence cannot become markup. */
class Html {
  readonly #markup: string;

  constructor(markup: string) {
    this.#markup = markup;
  }

  toString(): string {
    return this.#markup;
  }
}

export type { Html };

/** `false`, `null` and `undefined` stand for nothing, so that a part can be conditional. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

/** All but printable ASCII, tabs and line breaks. */
const MAY_BE_HIDDEN = /[^\t\n -~]/gu;

const escapeText = (text: string, spell = showHidden): string =>
  escapeUTF8(text).replace(MAY_BE_HIDDEN, (character) => spell(character));

function markupOf(content: Content): string {
  if (content instanceof Html) return content.toString();
  if (content === false || content === null || content === undefined) return '';
  return typeof content === 'object' ? content.map(markupOf).join('') : escapeText(String(content));
}

/**
 * A template tag: html`<p>${text}</p>`. Hidden characters are spelled out. An attribute's value must be in quotes, and
 * a URL must never start with text from the evidence.
 */
export const html = (literals: TemplateStringsArray, ...contents: Content[]): Html =>
  new Html(literals.map((literal, index) => literal + markupOf(contents[index])).join(''));

const [MARK, UNMARK] = ['<mark class="unseen" title="Hidden characters">', '</mark>'];

/** Text in which hidden characters are marked too, so that they cannot pass for escapes that were written out. */
export function verbatim(text: string): Html {
  const marked = escapeText(text, (character) => {
    const shown = showHidden(character);
    return shown === character ? character : MARK + shown + UNMARK;
  });
  return new Html(marked.replaceAll(UNMARK + MARK, ''));
}

/** Base64 needs no escaping, which spares a pass over megabytes. */
export const dataUrl = (type: string, bytes: Uint8Array): Html =>
  new Html(`data:${escapeText(type)};base64,${btoa(platform.latin1(bytes))}`);
