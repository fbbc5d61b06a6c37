// The forms in which one transcript may reach us.

/** As the published transcripts were: every run of white space became one space. */
export const flatten = (text) => text.replace(/\s+/g, ' ').trim();

/** Puts line breaks back around the fences, rules, headings and table rows of a flattened transcript. */
export function unflatten(text) {
  const markdown = (part) =>
    part
      .replace(/(?<=[.)]) (?=\| (?:\| \||(?:\w+ \| )+\w+ \|) \|---)/g, '\n\n')
      .replace(/ (\|(?:---\|)+) /g, '\n$1\n')
      .replace(/(?<=[^|\n] )\| \|(?= \S)/g, '|\n|')
      .replace(/^(\| [^|\n].* \|) (?=[A-Z][^|\n]*(?:$|\n))/gm, '$1\n\n')
      .replace(/ --- /g, '\n\n---\n\n')
      .replace(/\s(#{2,3} .{0,60}?[a-zA-Z)])(?= [A-Z`-][^ ]* [a-z`]|\s*$| ###)/g, '\n\n$1\n\n')
      .replace(/\. (?=Bonus `|Verdict `)/g, '.\n\n');
  return text
    .split(/ ```([\w-]*) (.*?) ```(?= )/)
    .map((part, index) => [markdown(part), `\n\n\`\`\`${part}\n`, `${part}\n\`\`\`\n\n`][index % 3])
    .join('');
}
