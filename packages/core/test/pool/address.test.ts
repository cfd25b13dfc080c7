import { parseAddress } from 'sockety';
import { expect, test } from 'vitest';

test.each([
  ['tcp://billing.internal:9000', { protocol: 'tcp', host: 'billing.internal', port: 9000 }],
  ['tls://10.0.0.1:443/', { protocol: 'tls', host: '10.0.0.1', port: 443 }],
  ['tls://[::1]:1', { protocol: 'tls', host: '::1', port: 1 }],
  ['localhost:0', { protocol: 'tcp', host: 'localhost', port: 0 }],
  ['[fe80::1%eth0]:65535', { protocol: 'tcp', host: 'fe80::1%eth0', port: 65535 }],
  ['unix:/run/a b.sock', { protocol: 'unix', path: '/run/a b.sock' }],
  ['unix:///run/a.sock', { protocol: 'unix', path: '/run/a.sock' }],
  ['unix:a.sock', { protocol: 'unix', path: 'a.sock' }],
])('%s is read', (text, address) => {
  expect(parseAddress(text)).toEqual(address);
});

test('only a plain address takes the given protocol', () => {
  expect([parseAddress('a:1', 'tls').protocol, parseAddress('tcp://a:1', 'tls').protocol]).toEqual(['tls', 'tcp']);
});

test.each(['', 'a', '9000', ':1', 'a:', 'a:-1', 'a:65536', '::1:80', '[a]:1', 'http://a:1', 'a:1/b', 'u@a:1', 'unix:'])(
  '%j is refused by name',
  (text) => {
    expect(() => parseAddress(text)).toThrow(
      expect.objectContaining({ code: 'MISUSE', message: expect.stringContaining(JSON.stringify(text)) }),
    );
  },
);
