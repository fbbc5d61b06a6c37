// RFC 3161 responses. pkijs is large, so import this file only when there is a token to read.
import {
  Certificate,
  CertificateChainValidationEngine,
  ExtKeyUsage,
  id_ContentType_SignedData,
  id_ExtKeyUsage,
  id_eContentType_TSTInfo,
  id_sha256,
  SignedData,
  TimeStampResp,
  TSTInfo,
} from 'pkijs';
import { platform } from '#platform';
import { equalBytes, toUtf8 } from './bytes.ts';
import { messageOf } from './errors.ts';
import { excerpt } from './words.ts';

const TIME_STAMPING = '1.3.6.1.5.5.7.3.8';
const COMMON_NAME = '2.5.4.3';
/** `granted` and `grantedWithMods`. */
const GRANTED = [0, 1];
const MOST_CERTIFICATES = 16;

export interface Token {
  /** In milliseconds. */
  readonly time: number;
  /** The name in the signer's certificate. It means nothing until `chainsTo` says so. */
  readonly authority: string;
  readonly nonce: bigint | undefined;
  /** Whether the signer's certificate led to one of these, in DER, at the token's own time. */
  chainsTo(roots: readonly Uint8Array[]): Promise<boolean>;
}

export interface TokenFault {
  readonly code: 'invalid' | 'imprint' | 'usage';
  readonly fault: string;
}

/** Section 2.3: the one extended usage is timeStamping, and it is critical. pkijs does not look. */
function isForTimeStamping({ extensions = [] }: Certificate): boolean {
  const [usage, surplus] = extensions.filter(({ extnID }) => extnID === id_ExtKeyUsage);
  const value: unknown = usage?.parsedValue;
  return !surplus && !!usage?.critical && value instanceof ExtKeyUsage && value.keyPurposes.join() === TIME_STAMPING;
}

function nameOf({ subject: { typesAndValues: parts } }: Certificate): string {
  const part = parts.find(({ type }) => type === COMMON_NAME) ?? parts.at(-1);
  return excerpt(String(part?.value.valueBlock.value ?? 'an unnamed authority'));
}

/** A system's list of roots may hold one that pkijs cannot read. */
function certificateIn(der: Uint8Array): Certificate[] {
  try {
    return [Certificate.fromBER(new Uint8Array(der))];
  } catch {
    return [];
  }
}

async function chains(signer: Certificate, carried: readonly Certificate[], roots: Certificate[], checkDate: Date) {
  const isSigner = ({ tbsView }: Certificate) => equalBytes(tbsView, signer.tbsView);
  if (roots.some(isSigner)) return signer.notBefore.value <= checkDate && checkDate <= signer.notAfter.value;
  const used = new Set<Certificate>();
  const engine = new CertificateChainValidationEngine({
    trustedCerts: roots,
    certs: [...carried.filter((certificate) => !isSigner(certificate)), signer],
    checkDate,
    // By default pkijs follows every issuer, so it gives up at a cross-signed copy of a root, and loops for ever on a
    // cycle.
    async findIssuer(certificate, self, crypto) {
      used.add(certificate);
      const issuers = await self.defaultFindIssuer(certificate, self, crypto);
      const current = issuers.filter((issuer) => !used.has(issuer) && checkDate <= issuer.notAfter.value);
      return current.slice(0, 1);
    },
  });
  const { result, certificatePath } = await engine.verify().catch(() => ({ result: false, certificatePath: [] }));
  // The engine takes the last distinct certificate for the leaf.
  return result && certificatePath?.[0] === signer;
}

async function open(response: Uint8Array, text: string): Promise<Token | TokenFault> {
  const invalid = (fault: string): TokenFault => ({ code: 'invalid', fault });
  const { status, timeStampToken: token } = TimeStampResp.fromBER(new Uint8Array(response));
  if (!GRANTED.includes(status.status) || token?.contentType !== id_ContentType_SignedData) {
    const reason = status.statusStrings?.map((words) => words.getValue()).join(' ') || `status ${status.status}`;
    return invalid(`the authority granted no token (${excerpt(reason)})`);
  }
  const signed = new SignedData({ schema: token.content });
  const { eContentType, eContent } = signed.encapContentInfo;
  const carried = (signed.certificates ?? []).filter((certificate) => certificate instanceof Certificate);
  if (eContentType !== id_eContentType_TSTInfo || !eContent) return invalid('what it signs is no TSTInfo');
  if (signed.signerInfos.length !== 1) return invalid('it does not have exactly one signer');
  if (carried.length > MOST_CERTIFICATES) return invalid(`it has more than ${MOST_CERTIFICATES} certificates`);

  const { messageImprint, genTime, nonce } = TSTInfo.fromBER(eContent.getValue());
  const data = new Uint8Array(toUtf8(text));
  const isImprint =
    messageImprint.hashAlgorithm.algorithmId === id_sha256 &&
    equalBytes(messageImprint.hashedMessage.valueBlock.valueHexView, platform.sha256(data));
  if (!isImprint) return { code: 'imprint', fault: 'its imprint is not the sha256 of the checkpoint' };

  const verified = await signed.verify({ signer: 0, data: data.buffer, extendedMode: true });
  const signer = verified.signerCertificate;
  if (!verified.signatureVerified || !signer) return invalid('its signature does not verify');
  if (Number.isNaN(genTime.getTime())) return invalid('its time is no date');
  if (!isForTimeStamping(signer)) {
    return { code: 'usage', fault: "its signer's certificate does not have timeStamping as its one, critical usage" };
  }
  return {
    time: genTime.getTime(),
    authority: nameOf(signer),
    nonce: nonce?.toBigInt(),
    chainsTo: (roots) => chains(signer, carried, roots.flatMap(certificateIn), genTime),
  };
}

/** Verifies a TimeStampResp over a checkpoint's `text`, against the certificate that it carries. Never rejects. */
export const openToken = (response: Uint8Array, text: string): Promise<Token | TokenFault> =>
  open(response, text).catch((error) => ({
    code: 'invalid',
    fault: `it cannot be read (${excerpt(messageOf(error))})`,
  }));
