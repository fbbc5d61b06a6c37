import { ed25519 } from '@noble/curves/ed25519.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import type { Platform } from './contract.ts';

const ARGUMENTS_IN_ONE_CALL = 8192;

export const platform: Platform = {
  sha256,
  sha256Hex: (bytes) => bytesToHex(sha256(bytes)),
  createSha256() {
    const state = sha256.create();
    return { update: (bytes) => void state.update(bytes), hex: () => bytesToHex(state.digest()) };
  },
  hex: bytesToHex,
  // TextDecoder's "latin1" is windows-1252, which gives 27 bytes other values.
  latin1(bytes) {
    let text = '';
    for (let at = 0; at < bytes.length; at += ARGUMENTS_IN_ONE_CALL) {
      text += String.fromCharCode(...bytes.subarray(at, at + ARGUMENTS_IN_ONE_CALL));
    }
    return text;
  },
  fromLatin1: (text) => new Uint8Array(text.length).map((_, at) => text.charCodeAt(at)),
  writeLatin1(text, target, offset) {
    for (let at = 0; at < text.length; at++) target[offset + at] = text.charCodeAt(at);
  },
  // The page's content security policy allows no code but its one script.
  instantiate: () => undefined,
  unbrotli: () => undefined,
  verifyEd25519(publicKey, message, signature) {
    try {
      return ed25519.verify(signature, message, publicKey, { zip215: false });
    } catch {
      return false;
    }
  },
  signEd25519: (seed, message) => ed25519.sign(message, seed),
  ed25519PublicKey: (seed) => ed25519.getPublicKey(seed),
};
