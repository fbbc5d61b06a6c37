/** The assets that the spend cap can count: the dollar, and tokens that are worth one. */

interface Asset {
  /** One dollar is ten to this power of its base units. */
  readonly decimals: number;
  /** False for a test network's token. */
  readonly real: boolean;
}

const TOKENS = {
  'USDC on Ethereum': '0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48',
  'USDC on Base': '0x833589fcd6edb6e08f4c7c32d4f71b54bda02913',
  'USDC on Polygon': '0x3c499c542cef5e3811e1192ce70d8cc03d5c3359',
  'USDC on Arbitrum': '0xaf88d065e77c8cc2239327c5edb3a432268e5831',
  'USDC on Optimism': '0x0b2c639c533813f4aa9d7837caf62653d097ff85',
  'USDC on Avalanche': '0xb97ef9ef8734c71904d8002f8b6bc66dd9c48a6e',
  'USDC on Monad': '0x754704bc059f8c67012fed69bc8a327a5aafb603',
  'USDC on Sei': '0xe15fc38f6d8c56af07bbcbe3baf5708a2bf42392',
  'USDC on Solana': 'EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v',
  'USDC.e on Tempo': '0x20c000000000000000000000b9537d11c60e8b50',
  'pathUSD on Tempo': '0x20c0000000000000000000000000000000000000',
};

const TEST_TOKENS = {
  'USDC on Base Sepolia': '0x036cbd53842c5426634e7929541ec2318f3dcf7e',
  'USDC on Polygon Amoy': '0x41e94eb019c0762f9bfcf9fb1e58725bfb0e7582',
  'USDC on Avalanche Fuji': '0x5425890298aed601595a70ab815c96711a31bc65',
  'USDC on Solana devnet': '4zMMC9srt5Ri5X14GAgXhaHii3GnPAEERYPJgZJDncDU',
};

/** Tempo's test network has the same addresses as its main one. */
const TEMPO_TEST_CHAIN = '42431';

/** `id` is a token's address or a currency's code. `chain` is a chain's number, if the payment gives one. */
export function findAsset(id: string, chain: string | undefined): Asset | undefined {
  if (id.toLowerCase() === 'usd') return { decimals: 2, real: true };
  const address = /^0x/i.test(id) ? id.toLowerCase() : id;
  if (Object.values(TOKENS).includes(address)) return { decimals: 6, real: chain !== TEMPO_TEST_CHAIN };
  return Object.values(TEST_TOKENS).includes(address) ? { decimals: 6, real: false } : undefined;
}
