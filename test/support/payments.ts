// Payment headers with no real signature, for a mock service.
import { randomUUID } from 'node:crypto';

export const USDC = '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913';
export const TEST_USDC = '0x036CbD53842c5426634e7929541eC2318f3dCF7e';

const wrap = (value, alphabet = 'base64') => Buffer.from(JSON.stringify(value)).toString(alphabet);
const signed = (value) => ({ signature: '0x', authorization: { value, nonce: randomUUID() } });

export const x402 = (amount, terms = {}, value = amount) => ({
  'payment-signature': wrap({
    x402Version: 2,
    accepted: { scheme: 'exact', network: 'eip155:8453', asset: USDC, amount, ...terms },
    payload: signed(value),
  }),
});

export const x402v1 = (value) => ({
  'x-payment': wrap({ x402Version: 1, scheme: 'exact', network: 'base', payload: signed(value) }),
});

export const mpp = (request, intent = 'charge', header = 'authorization') => ({
  [header]: `Payment ${wrap({ challenge: { id: randomUUID(), intent, request: wrap(request, 'base64url') }, payload: {} }, 'base64url')}`,
});
