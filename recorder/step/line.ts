import type { Measures } from '../../schema/exchange.ts';

/** `04-create http=200 time=0.123456s size=100 exit=0 at=2026-09-05T13:00:02.120Z`, less whatever was not measured. */
export function formatStepLine(label: string, { status, durationMs, size, exit, at }: Measures): string {
  const fields = [
    status !== undefined && `http=${String(status).padStart(3, '0')}`,
    durationMs !== undefined && `time=${(durationMs / 1000).toFixed(6)}s`,
    size !== undefined && `size=${size}`,
    exit !== undefined && `exit=${exit}`,
    at !== undefined && `at=${new Date(at).toISOString()}`,
  ];
  return [label, ...fields.filter(Boolean)].join(' ');
}
