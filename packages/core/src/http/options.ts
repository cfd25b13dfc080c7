import { inspect } from 'node:util';
import { misuse } from '../errors.js';
import { type Codec, msgpackCodec } from '../index.js';
import { refuseMisspelt } from '../option-names.js';

export interface GatewayOptions {
  /** The actions to expose. In a pattern, `*` stands for any text: `orders/*`. */
  readonly allow: readonly string[];
  /** The request headers that become metadata, under their names in lower case. None by default. */
  readonly headers?: readonly string[];
  /** Bytes of a JSON body, which is held in memory. 1 MiB by default. */
  readonly maxBodySize?: number;
  /** Bytes of a binary body, which is streamed. No limit by default. */
  readonly maxUploadSize?: number;
  /** Milliseconds for a whole call, streams included. By default only the first reply is timed, by `replyTimeout`. */
  readonly timeout?: number;
  /** The format in which the upstream takes and gives values. MessagePack by default. */
  readonly codec?: Codec;
  /** Hears of failures of the upstream or the gateway, whose text the HTTP client is not shown. */
  readonly onError?: (error: unknown) => void;
}

export type Settings = Required<Omit<GatewayOptions, 'timeout'>> & Pick<GatewayOptions, 'timeout'>;

export function resolveOptions(options: GatewayOptions): Settings {
  const {
    allow,
    headers = [],
    maxBodySize = 1024 * 1024,
    maxUploadSize = Number.POSITIVE_INFINITY,
    timeout,
    codec = msgpackCodec,
    onError = () => {},
  } = { ...options };
  for (const [name, list] of Object.entries({ allow, headers })) {
    if (!Array.isArray(list) || !list.every((entry) => typeof entry === 'string'))
      throw misuse(`The gateway's option ${name} must be an array of strings`);
  }
  for (const [name, limit] of Object.entries({ maxBodySize, maxUploadSize, timeout })) {
    if (limit !== undefined && !(typeof limit === 'number' && limit >= 0))
      throw misuse(`The gateway's option ${name} must be a number from 0 to Infinity, not ${inspect(limit)}`);
  }
  if (typeof codec?.encode !== 'function') throw misuse("The gateway's option codec takes a codec, such as jsonCodec");
  const lowerCase = headers.map((name) => name.toLowerCase());
  const settings = { allow, headers: lowerCase, maxBodySize, maxUploadSize, timeout, codec, onError };
  refuseMisspelt(options, Object.keys(settings));
  return settings;
}
