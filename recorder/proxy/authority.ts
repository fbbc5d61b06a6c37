import { createRequire } from 'node:module';
import type { SecureContextOptions } from 'node:tls';
import { packageFile } from '../package.ts';

/** A certificate authority that lasts while the proxy runs. Its key cannot be exported, and so never reaches a disk. */
export interface Authority {
  /** In PEM. */
  readonly certificate: string;
  /** The sha256 of its public key, in base64, as Chromium's --ignore-certificate-errors-spki-list takes it. */
  readonly spki: string;
  /** A key and a chain with which to serve as this host. */
  identityOf(host: string): Promise<SecureContextOptions>;
}

/** The library for certificates is large, so certificates.ts is built as a file of its own, which only this loads. */
export function createAuthority(): Promise<Authority> {
  const built: { newAuthority(): Promise<Authority> } = createRequire(import.meta.url)(
    packageFile('dist/cli/certificates.cjs'),
  );
  return built.newAuthority();
}
