// A timestamp authority whose clock and certificates a test chooses. test/integration has OpenSSL's.
import 'reflect-metadata';
import { buffer } from 'node:stream/consumers';
import * as x509 from '@peculiar/x509';
import { Integer, ObjectIdentifier, OctetString, Sequence } from 'asn1js';
import * as pki from 'pkijs';
import { serve } from './servers.ts';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const CA = [new x509.BasicConstraintsExtension(true, undefined, true)];

export const usageOf = (purposes, critical = true) => [new x509.ExtendedKeyUsageExtension(purposes, critical)];
export const TIME_STAMPING = x509.ExtendedKeyUsage.timeStamping;

/** Self-signed without an `issuer`, and a CA without `extensions`. */
export async function certify(name, { issuer, extensions = CA, until = '2099-01-01', keys: given } = {}) {
  const keys = given ?? (await crypto.subtle.generateKey(ALGORITHM, false, ['sign', 'verify']));
  const certificate = await x509.X509CertificateGenerator.create({
    subject: `CN=${name}`,
    issuer: `CN=${issuer?.name ?? name}`,
    notBefore: new Date('2000-01-01'),
    notAfter: new Date(until),
    publicKey: keys.publicKey,
    signingKey: (issuer?.keys ?? keys).privateKey,
    signingAlgorithm: ALGORITHM,
    extensions,
  });
  return { name, keys, der: new Uint8Array(certificate.rawData), pem: certificate.toString('pem') };
}

/** A TimeStampResp by the first of `chain`. `imprint` is a MessageImprint, or the text to make one of. */
export async function stamp(chain, imprint, time, nonce) {
  const info = new pki.TSTInfo({
    version: 1,
    policy: '1.2.3',
    messageImprint:
      typeof imprint === 'string' ? await pki.MessageImprint.create('SHA-256', Buffer.from(imprint)) : imprint,
    serialNumber: new Integer({ value: 1 }),
    genTime: new Date(time),
    ...(nonce && { nonce }),
  });
  const certificates = chain.map(({ der }) => pki.Certificate.fromBER(der));
  const { issuer, serialNumber } = certificates[0];
  const content = info.toSchema().toBER();
  const digestOf = async (data) => new OctetString({ valueHex: await crypto.subtle.digest('SHA-256', data) });
  const within = (...value) => new Sequence({ value });
  // RFC 5652 and RFC 5816 require the content's type, its digest and the signer's certificate. They are in DER's order.
  const attributes = Object.entries({
    '1.2.840.113549.1.9.3': new ObjectIdentifier({ value: pki.id_eContentType_TSTInfo }),
    '1.2.840.113549.1.9.4': await digestOf(content),
    '1.2.840.113549.1.9.16.2.47': within(within(within(await digestOf(chain[0].der)))),
  }).map(([type, value]) => new pki.Attribute({ type, values: [value] }));
  const signer = new pki.SignerInfo({
    version: 1,
    sid: new pki.IssuerAndSerialNumber({ issuer, serialNumber }),
    signedAttrs: new pki.SignedAndUnsignedAttributes({ type: 0, attributes }),
  });
  const encapContentInfo = new pki.EncapsulatedContentInfo({ eContentType: pki.id_eContentType_TSTInfo });
  // Its constructor would split the content into pieces, which DER does not allow.
  encapContentInfo.eContent = new OctetString({ valueHex: content });
  const signed = new pki.SignedData({ version: 3, encapContentInfo, signerInfos: [signer], certificates });
  await signed.sign(chain[0].keys.privateKey, 0, 'SHA-256');
  const timeStampToken = new pki.ContentInfo({
    contentType: pki.id_ContentType_SignedData,
    content: signed.toSchema(true),
  });
  return new Uint8Array(
    new pki.TimeStampResp({ status: new pki.PKIStatusInfo({ status: 0 }), timeStampToken }).toSchema().toBER(),
  );
}

/** Serves until the test ends. It stamps with its `time`, which the test may move. */
export async function startAuthority(t, time) {
  const root = await certify('Test Root');
  const signer = await certify('Test Authority', { issuer: root, extensions: usageOf([TIME_STAMPING]) });
  const authority = { root, signer, time, asked: 0, url: '' };
  authority.url = await serve(t, async (request, response) => {
    const { messageImprint, nonce } = pki.TimeStampReq.fromBER(new Uint8Array(await buffer(request)));
    authority.asked++;
    response.end(await stamp([signer], messageImprint, authority.time, nonce));
  });
  return authority;
}
