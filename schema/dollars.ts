/** US dollars, counted exactly, in millionths. */

/** Takes digits, with up to six after a point. */
export function parseDollars(text: string): bigint {
  const [whole = '', fraction = ''] = text.split('.');
  return BigInt(whole + fraction.padEnd(6, '0'));
}

/** With two decimals, or as many more as it needs. */
export function formatDollars(millionths: bigint): string {
  const digits = String(millionths).padStart(7, '0');
  return `${digits.slice(0, -6)}.${digits.slice(-6).replace(/0{1,4}$/, '')}`;
}
