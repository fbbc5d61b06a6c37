import type { CheckId, CheckReport, Finding, Severity } from '../../schema/report.ts';
import type { Place } from '../../schema/text.ts';
import { plural } from '../../schema/words.ts';

export type CheckResult = Omit<CheckReport, 'id'>;

export interface FindingContext {
  readonly at?: Partial<Place> | undefined;
  readonly claimed?: string | number | undefined;
  readonly computed?: string | number | undefined;
  readonly tier?: Finding['tier'] | undefined;
  /** The remedy, as a sentence. */
  readonly hint: string;
}

const MOST_OF_ONE_CODE = 100;

/**
 * Gathers one check's findings, and gives its result. `Code` is the closed list of what the check can find. Any error
 * makes the result a failure, so a check cannot pass after it has recorded an error.
 */
export class Findings<Code extends string> {
  readonly #id: CheckId;
  readonly #list: Finding[] = [];
  readonly #counts = new Map<string, number>();
  readonly #details: string[] = [];
  /** Whether the outcome is `incomplete` if this check is `unchecked`. */
  required: boolean;

  constructor(id: CheckId, { required }: { required: boolean }) {
    this.#id = id;
    this.required = required;
  }

  /** A contradiction. */
  error(code: Code, message: string, context: FindingContext): void {
    this.#add('error', code, message, context);
  }

  /** An oddity, or the reason why something is unchecked. */
  warn(code: Code, message: string, context: FindingContext): void {
    this.#add('warning', code, message, context);
  }

  /** Adds a line to the check's working. */
  detail(line: string): void {
    this.#details.push(line);
  }

  pass(summary: string): CheckResult {
    return this.#result('pass', summary);
  }

  /** `reason` says what could not be checked, and why. */
  unchecked(reason: string): CheckResult {
    return this.#result('unchecked', reason);
  }

  /** Nothing in the run claims what this check would test. */
  notApplicable(reason: string): CheckResult {
    return this.#result('not-applicable', reason);
  }

  #add(severity: Severity, code: Code, message: string, { at, claimed, computed, tier, hint }: FindingContext): void {
    const key = `${severity} ${code}`;
    const count = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.set(key, count);
    if (count > MOST_OF_ONE_CODE) return;
    this.#list.push({
      code: `${this.#id}.${code}`,
      severity,
      message,
      ...(claimed !== undefined && { claimed: String(claimed) }),
      ...(computed !== undefined && { computed: String(computed) }),
      ...(at?.file !== undefined && { file: at.file }),
      ...(at?.line !== undefined && { line: at.line }),
      ...(at?.offset !== undefined && { offset: at.offset }),
      ...(tier && { tier }),
      hint,
    });
  }

  #result(status: CheckResult['status'], summary: string): CheckResult {
    const counts = [...this.#counts];
    const errors = counts.reduce((sum, [key, count]) => sum + (key.startsWith('error') ? count : 0), 0);
    const unlisted = counts
      .filter(([, count]) => count > MOST_OF_ONE_CODE)
      .map(([key, count]) => `${count - MOST_OF_ONE_CODE} more of ${this.#id}.${key.split(' ')[1]} are not listed`);
    const details = [...this.#details, ...unlisted];
    return {
      status: errors > 0 ? 'fail' : status,
      required: this.required,
      summary: errors > 0 ? plural(errors, 'problem') : summary,
      ...(details.length > 0 && { details }),
      findings: this.#list,
    };
  }
}
