import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { type Address, parseAddress } from '../index.js';
import { parseDuration, type Values } from './command.js';
import { messageOf, UsageError } from './failure.js';

/** The options of every command that connects or listens. */
export const ENDPOINT_OPTIONS = {
  ca: { type: 'string' },
  cert: { type: 'string' },
  key: { type: 'string' },
  token: { type: 'string' },
  timeout: { type: 'string' },
} as const;

type EndpointValues = Values<typeof ENDPOINT_OPTIONS>;

interface Pems {
  readonly ca?: Buffer;
  readonly cert?: Buffer;
  readonly key?: Buffer;
}

/** An address and those options, read and checked. */
export interface Endpoint {
  readonly address: Address;
  readonly pems: Pems;
  readonly token: string | undefined;
  readonly timeout: number | undefined;
}

export const isSecure = ({ protocol }: Address): boolean => protocol === 'tls' || protocol === 'wss';

/** A port alone means loopback. */
export function readAddress(text: string, plain: 'tcp' | 'tls' = 'tcp'): Address {
  return parseAddress(
    text.replace(/^((?:tcp|tls|wss?):\/\/)?:?(?=\d+(?:$|\/))/, (_, scheme = '') => `${scheme}127.0.0.1:`),
    plain,
  );
}

export function readEndpoint(text: string, values: EndpointValues): Endpoint {
  const secure = (values.ca ?? values.cert ?? values.key) !== undefined;
  const address = readAddress(text, secure ? 'tls' : 'tcp');
  if (secure && !isSecure(address)) throw new UsageError(`--ca, --cert and --key are for TLS, and ${text} is not`);
  const token = values.token ?? process.env.SOCKETY_TOKEN;
  // Most likely a shell variable that was not set, which must not leave a listener open to all.
  if (token === '') throw new UsageError('The token is empty');
  const timeout = values.timeout === undefined ? undefined : parseDuration('--timeout', values.timeout);
  return { address, pems: secure ? readPems(values) : {}, token, timeout };
}

function readPems(values: EndpointValues): Pems {
  if ((values.cert === undefined) !== (values.key === undefined)) throw new UsageError('--cert and --key go together');
  const [ca, cert, key] = (['ca', 'cert', 'key'] as const).map((name) => {
    const path = values[name];
    return path === undefined ? undefined : check(`Cannot read --${name}`, () => readFileSync(path));
  });
  // Node ignores a `ca` that it cannot parse.
  if (ca?.includes('CERTIFICATE-----') === false) throw new UsageError(`--ca ${values.ca} holds no PEM certificate`);
  check('Cannot use --cert and --key', () => createSecureContext({ cert, key }));
  return { ca, cert, key };
}

function check<Result>(failure: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new UsageError(`${failure}: ${messageOf(error)}`);
  }
}
