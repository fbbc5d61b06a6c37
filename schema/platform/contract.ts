export interface Hasher {
  update(bytes: Uint8Array): void;
  /** Ends the hash. */
  hex(): string;
}

/** What `#platform` provides: the primitives that Node does natively, and that libraries do for a browser. */
export interface Platform {
  sha256(bytes: Uint8Array): Uint8Array;
  sha256Hex(bytes: Uint8Array): string;
  createSha256(): Hasher;
  /** Two digits for each byte, in lower case. */
  hex(bytes: Uint8Array): string;
  /** One character for each byte, with the byte's value. */
  latin1(bytes: Uint8Array): string;
  /** The inverse of `latin1`. A character above 255 gives its low byte. */
  fromLatin1(text: string): Uint8Array;
  /** Writes what `fromLatin1` gives into `target`, from an offset on. */
  writeLatin1(text: string, target: Uint8Array, offset: number): void;
  /** The exports of a WebAssembly module that imports nothing. Nothing where it cannot or may not run. */
  instantiate(base64: string): unknown;
  /** The brotli stream that starts `bytes`, and its length. Nothing if there is none, and nothing in a browser. */
  unbrotli(bytes: Uint8Array, mostBytes: number): { plain: Uint8Array; used: number } | 'too-large' | undefined;
  /** Pure Ed25519 (RFC 8032). A malformed key or signature is `false`. */
  verifyEd25519(publicKey: Uint8Array, message: Uint8Array, signature: Uint8Array): boolean;
  signEd25519(seed: Uint8Array, message: Uint8Array): Uint8Array;
  ed25519PublicKey(seed: Uint8Array): Uint8Array;
}
