import type { JudgedQuote } from '../../evidence/quotes/quotation.ts';
import { quotesOf } from '../../evidence/quotes/quotes.ts';
import type { Run } from '../../evidence/run.ts';
import type { QuoteCounts } from '../../schema/report.ts';
import { excerpt, plural } from '../../schema/words.ts';

/** Evidence as it may stand in a message: masked first, so that cutting it short cannot leave half a secret. */
export const shownIn = (run: Run, text: string, most = 120): string => excerpt(run.scrub(text.slice(0, 4096)), most);

export function countQuotes(run: Run): Required<QuoteCounts> {
  const { quotes, overwritten } = quotesOf(run);
  const count = (wanted: (quote: JudgedQuote) => boolean) => quotes.filter(wanted).length;
  const isDifferent = (quote: JudgedQuote) => quote.result === 'different' && !overwritten.has(quote);
  const unsupported = quotes.flatMap((quote) => {
    if (quote.result === 'found' || quote.result === 'own' || isDifferent(quote) || !run.transcript) return [];
    const [at, text] =
      quote.result === 'unsupported' ? [quote.at, quote.missing] : [run.transcript.file.place(quote.start), quote.text];
    return [{ file: at.file, line: at.line, text: shownIn(run, text, 1000) }];
  });
  const own = count(({ result }) => result === 'own');
  return {
    total: quotes.length - own,
    found: count(({ result }) => result === 'found'),
    different: count(isDifferent),
    own,
    unsupported,
  };
}

/** "7 of 9 quotes found, 2 unsupported". */
export function quoteCounts({ total, found, different, own, unsupported }: QuoteCounts): string {
  return [
    `${found} of ${plural(total, 'quote')} found`,
    different && `${different} different`,
    unsupported.length > 0 && `${unsupported.length} unsupported`,
    own && `${plural(own, 'fence')} marked as the author's own`,
  ]
    .filter(Boolean)
    .join(', ');
}
