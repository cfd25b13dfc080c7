import { generate } from 'selfsigned';

export interface KeyPair {
  key: string;
  cert: string;
}

const DNS_NAME = 2;
const IP_ADDRESS = 7;

async function create(commonName: string, options: object): Promise<KeyPair> {
  const pems = await generate([{ name: 'commonName', value: commonName }], {
    keyType: 'ec',
    algorithm: 'sha256',
    ...options,
  });
  return { key: pems.private, cert: pems.cert };
}

/** A new certificate authority. What it issues is valid for localhost and the loopback addresses. */
export async function createAuthority(name = 'Test CA') {
  const ca = await create(name, {
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, critical: true },
    ],
  });
  const altNames = [
    { type: DNS_NAME, value: 'localhost' },
    { type: IP_ADDRESS, ip: '127.0.0.1' },
    { type: IP_ADDRESS, ip: '::1' },
  ];
  return {
    ca: ca.cert,
    issue: (commonName = 'localhost') => create(commonName, { ca, extensions: [{ name: 'subjectAltName', altNames }] }),
  };
}
