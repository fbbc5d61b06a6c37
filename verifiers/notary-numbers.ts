// Finds gaps and repeats in a notary's numbers, which only many runs together can show.

import { groupBy } from '../evidence/groups.ts';
import { listOf, shortId } from '../schema/words.ts';
import { isTrusted, notarisationsIn } from './core/notary/statements.ts';
import type { CoreRun } from './core/run.ts';
import type { Trust } from './core/trust.ts';

/** One run's use of one of a notary's numbers. */
export interface NumberUse {
  readonly run: string;
  readonly notary: string;
  readonly host: string;
  readonly number: number;
  /** When the statement's session began, which tells one statement from another. */
  readonly started: string;
}

export interface NumberWarning {
  readonly code: 'notary.gap' | 'notary.reused' | 'notary.recounted';
  readonly message: string;
  readonly hint: string;
  readonly runs: readonly string[];
}

/** Those of the notaries that the auditor trusts or, if there is none, of any. */
export const numbersUsedBy = (run: CoreRun, trust: Trust): NumberUse[] =>
  notarisationsIn(run.files)
    .filter((signed) => !trust.notaries || isTrusted(signed, trust))
    .flatMap(({ signer, statement }) =>
      statement.predicate.numbers.map(({ host, number }) => ({
        run: run.id,
        notary: signer,
        host: run.scrub(host),
        number,
        started: statement.predicate.started,
      })),
    );

const runsOf = (uses: readonly NumberUse[]): string[] => [...new Set(uses.map(({ run }) => run))];

function gapsIn(series: string, uses: readonly NumberUse[]): NumberWarning[] {
  const sorted = uses.toSorted((a, b) => a.number - b.number);
  const gaps = sorted.flatMap((use, at) => {
    const [from, to] = [(sorted[at - 1]?.number ?? 0) + 1, use.number - 1];
    return from > to ? [] : { use, range: from === to ? `${from}` : `${from} to ${to}` };
  });
  if (gaps.length === 0) return [];
  return [
    {
      code: 'notary.gap',
      message: `no stored run has number ${listOf(gaps.map(({ range }) => range))} of ${series}`,
      hint: "Each is a probe that broke off, was someone else's, or was left unpublished. Ask the publisher which.",
      runs: runsOf(gaps.map(({ use }) => use)),
    },
  ];
}

/**
 * Checks all the uses of one number. A retracted run still accounts for its numbers, and the run that corrects it may
 * use them again.
 */
function repeatsOf(what: string, uses: readonly NumberUse[], retracted: ReadonlySet<string>): NumberWarning[] {
  const statements = groupBy(uses, ({ started }) => started);
  const warnings = statements
    .map((same) => runsOf(same).filter((run) => !retracted.has(run)))
    .filter((runs) => runs.length > 1)
    .map(
      (runs): NumberWarning => ({
        code: 'notary.reused',
        message: `${listOf(runs.map(shortId))} rest on one statement: ${what}`,
        hint: 'They are one probe, and not several. If one corrects another, retract the other.',
        runs,
      }),
    );
  if (statements.length === 1) return warnings;
  return warnings.concat({
    code: 'notary.recounted',
    message: `${statements.length} different statements have ${what}`,
    hint: 'The notary lost its --state, or shares its key with another. Its numbers no longer show every gap.',
    runs: runsOf(uses),
  });
}

export function checkNumbers(uses: readonly NumberUse[], retracted: ReadonlySet<string>): NumberWarning[] {
  const seriesOf = ({ host, notary }: NumberUse) => `${host}, as counted by the notary ${notary}`;
  const numberOf = (use: NumberUse) => `number ${use.number} of ${seriesOf(use)}`;
  return [
    ...groupBy(uses, seriesOf).flatMap((same) => gapsIn(seriesOf(same[0]), same)),
    ...groupBy(uses, numberOf).flatMap((same) => repeatsOf(numberOf(same[0]), same, retracted)),
  ];
}
