// Built as its own entry point: see authority.ts.
import 'reflect-metadata';
import { createHash, KeyObject, randomBytes, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import type { SecureContextOptions } from 'node:tls';
import {
  AuthorityKeyIdentifierExtension,
  BasicConstraintsExtension,
  ExtendedKeyUsage,
  ExtendedKeyUsageExtension,
  KeyUsageFlags,
  KeyUsagesExtension,
  SubjectAlternativeNameExtension,
  SubjectKeyIdentifierExtension,
  X509CertificateGenerator,
} from '@peculiar/x509';
import type { Authority } from './authority.ts';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY = 86_400_000;

const newKeys = (exportable: boolean) => webcrypto.subtle.generateKey(ALGORITHM, exportable, ['sign', 'verify']);

/** From yesterday, for a client whose clock is behind, and for less than the year or so that browsers allow. */
const terms = () => ({
  serialNumber: `4${randomBytes(16).toString('hex').slice(1)}`,
  notBefore: new Date(Date.now() - DAY),
  notAfter: new Date(Date.now() + 180 * DAY),
  signingAlgorithm: ALGORITHM,
});

/** The key identifiers and usages are those that a strict verifier, such as Python's, demands of RFC 5280. */
export async function newAuthority(): Promise<Authority> {
  const [keys, hostKeys] = [await newKeys(false), await newKeys(true)];
  const root = await X509CertificateGenerator.createSelfSigned({
    ...terms(),
    name: `CN=probeseal proxy ${randomBytes(4).toString('hex')}`,
    keys,
    extensions: [
      new BasicConstraintsExtension(true, 0, true),
      new KeyUsagesExtension(KeyUsageFlags.keyCertSign | KeyUsageFlags.cRLSign, true),
      await SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  const certificate = `${root.toString('pem')}\n`;
  const key = KeyObject.from(hostKeys.privateKey).export({ type: 'pkcs8', format: 'pem' });

  async function issue(host: string): Promise<SecureContextOptions> {
    const leaf = await X509CertificateGenerator.create({
      ...terms(),
      subject: 'O=probeseal proxy',
      issuer: root.subjectName,
      publicKey: hostKeys.publicKey,
      signingKey: keys.privateKey,
      extensions: [
        new SubjectAlternativeNameExtension([{ type: isIP(host) ? 'ip' : 'dns', value: host }]),
        new BasicConstraintsExtension(false, undefined, true),
        new KeyUsagesExtension(KeyUsageFlags.digitalSignature, true),
        new ExtendedKeyUsageExtension([ExtendedKeyUsage.serverAuth]),
        await AuthorityKeyIdentifierExtension.create(keys.publicKey),
      ],
    });
    return { key, cert: `${leaf.toString('pem')}\n${certificate}` };
  }

  const issued = new Map<string, Promise<SecureContextOptions>>();
  return {
    certificate,
    spki: createHash('sha256').update(Buffer.from(root.publicKey.rawData)).digest('base64'),
    identityOf(host) {
      const identity = issued.get(host) ?? issue(host);
      issued.set(host, identity);
      return identity;
    },
  };
}
