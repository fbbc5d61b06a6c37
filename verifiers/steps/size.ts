// A size only ever warns, since compression and saving a file again both change it.
import type { Quote } from '../../evidence/steps/accounts.ts';
import type { Body, Step } from '../../evidence/steps/steps.ts';
import type { Context } from './context.ts';

/** The length of a body as it was received. Nothing if its file shows signs of having been saved again, or is compressed. */
function receivedSize({ whole, text }: Body): number | undefined {
  const bytes = whole?.bytes;
  if (!whole || (bytes && (bytes[0] === 0xef || bytes.includes(13) || (text && bytes.includes(0))))) return undefined;
  return whole.original?.size ?? whole.size;
}

export function checkSize(step: Step, { size, place, command }: Quote, { findings }: Context): void {
  if (size === undefined) return;
  const recorded = step.fragments.flatMap((fragment) => fragment.size ?? []);
  const compressed =
    command?.includes('--compressed') || step.response?.headers.some(({ name }) => name === 'content-encoding');
  const lengths = compressed ? [] : step.bodies.flatMap((body) => receivedSize(body) ?? []);
  // An editor adds or drops a final line end.
  const slack = recorded.length === 0 && step.bodies.some(({ text }) => text?.endsWith('\n')) ? 1 : 0;
  const sizes = recorded.length > 0 ? recorded : lengths;
  if (sizes.length === 0 || sizes.some((one) => one === size || one - slack === size)) return;
  findings.warn('size', `${step.label} is quoted with size=${size}, but its stored files give ${sizes.at(-1)} bytes`, {
    at: place,
    claimed: size,
    computed: sizes.at(-1),
    hint: 'curl counts a compressed body before unpacking it. Otherwise the file was reformatted, or is of another request.',
  });
}
