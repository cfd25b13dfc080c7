import { generate } from 'selfsigned';

export const SERVER_NAME = 'benchmark.test';
const DNS_NAME = 2;

/** A self-signed P-256 certificate, which clients trust as their only authority. */
export async function createCertificate(): Promise<{ key: string; cert: string }> {
  const { private: key, cert } = await generate([{ name: 'commonName', value: SERVER_NAME }], {
    keyType: 'ec',
    algorithm: 'sha256',
    // In remote mode, the client's clock may be behind.
    notBeforeDate: new Date(Date.now() - 24 * 3600 * 1000),
    extensions: [{ name: 'subjectAltName', altNames: [{ type: DNS_NAME, value: SERVER_NAME }] }],
  });
  return { key, cert };
}
