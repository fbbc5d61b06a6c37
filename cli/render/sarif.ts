// Findings as SARIF 2.1.0, which code review tools show on the lines that they concern.
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { showHidden } from '../../evidence/hidden.ts';
import type { AuditAllResult } from '../../operations/common/audited.ts';
import type { Finding } from '../../schema/report.ts';
import { VERSION } from '../../schema/version.ts';

/** Relative to the working folder, which is taken to be the repository's root, if the file lies below it. */
function uriOf(file: string): string {
  const path = relative('.', file);
  const parts = path.split(sep);
  if (parts[0] === '..' || isAbsolute(path)) return pathToFileURL(resolve(file)).href;
  return parts.map(encodeURIComponent).join('/') || '.';
}

/** Brackets would make a link (section 3.11.6), and braces a placeholder (section 3.11.5). */
const asText = (text: string): string =>
  showHidden(text)
    .replace(/[[\]\\]/g, '\\$&')
    .replace(/[{}]/g, '$&$&');

/** `subject` names what was audited. It stands in for the file of a finding that has none. */
function resultOf(finding: Finding, subject: string) {
  const { code, severity, message, claimed, computed, hint, file = subject, line = 1 } = finding;
  const facts = Object.entries({ Claimed: claimed, Computed: computed }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${value}.`,
  );
  return {
    ruleId: code,
    level: severity,
    message: { text: asText([`${message}.`, ...facts, hint].filter(Boolean).join(' ')) },
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line } } }],
    properties: { subject },
  };
}

export function sarifOf({ runs, entries, warnings }: AuditAllResult) {
  const subjects = entries?.map(({ file, findings }) => ({ name: file, findings })) ?? [
    ...runs.map(({ reference, run, findings = [] }) => ({ name: reference ?? run, findings })),
    { name: '.', findings: warnings.map((found): Finding => ({ ...found, severity: 'warning' })) },
  ];
  const results = subjects.flatMap(({ name, findings }) => findings.map((finding) => resultOf(finding, name)));
  const rules = [...new Set(results.map(({ ruleId }) => ruleId))]
    .sort()
    .map((id) => ({ id, shortDescription: { text: id } }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'probeseal', version: VERSION, rules } }, results }],
  };
}
