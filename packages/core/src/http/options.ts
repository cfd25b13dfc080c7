import { validateHeaderName } from 'node:http';
import { misuse } from '../errors.js';
import { type Codec, msgpackCodec } from '../index.js';
import { checkLimit } from '../limits.js';
import { checkOptionNames } from '../option-names.js';

const MiB = 1024 * 1024;

export interface GatewayOptions {
  /** The actions to expose. In a pattern, `*` stands for any text: `orders/*`. */
  readonly allow: readonly string[];
  /** The request headers that become metadata, under their names in lower case. None by default. */
  readonly headers?: readonly string[] | undefined;
  /** Bytes of a JSON body, which is held in memory. 1 MiB by default. */
  readonly maxBodySize?: number | undefined;
  /** Bytes of a binary body, which is streamed. No limit by default. */
  readonly maxUploadSize?: number | undefined;
  /** Bytes of one item of a reply. 4 MiB by default. */
  readonly maxItemSize?: number | undefined;
  /** Binary bodies under way at once. 1,024 by default: a quarter of the streams that one connection carries. */
  readonly maxUploads?: number | undefined;
  /** Bytes of large JSON bodies and of replies that wait for their clients, in all. 128 MiB by default. */
  readonly maxBufferedBytes?: number | undefined;
  /** Milliseconds for a whole call, streams included. By default only the first reply is timed, by `replyTimeout`. */
  readonly timeout?: number | undefined;
  /** Milliseconds that a client may send nothing in the middle of a body. 60 s by default. */
  readonly stallTimeout?: number | undefined;
  /** Milliseconds between the empty lines of a quiet stream of items. 15 s by default: proxies wait 30 s or more. */
  readonly heartbeatInterval?: number | undefined;
  /** The format in which the upstream takes and gives values. MessagePack by default. */
  readonly codec?: Codec | undefined;
  /** Hears of failures of the upstream or the gateway, whose text the HTTP client is not shown. */
  readonly onError?: ((error: unknown) => void) | undefined;
}

type Unset = 'timeout' | 'maxItemSize';

export interface Settings extends Required<Omit<GatewayOptions, Unset>>, Pick<GatewayOptions, Unset> {
  /** Bytes of a JSON body that a parser has read. Unless `maxBodySize` is given, that parser's limit is the only one. */
  readonly maxParsedSize: number;
}

export function resolveOptions(options: GatewayOptions): Settings {
  const {
    allow,
    headers = [],
    codec = msgpackCodec,
    onError = () => {},
    maxBodySize = MiB,
    maxUploadSize = Number.POSITIVE_INFINITY,
    maxItemSize,
    maxUploads = 1024,
    maxBufferedBytes = 128 * MiB,
    timeout,
    stallTimeout = 60_000,
    heartbeatInterval = 15_000,
    ...others
  } = { ...options };
  const sizes = { maxBodySize, maxUploadSize };
  const limits = { ...sizes, maxItemSize, maxUploads, maxBufferedBytes, timeout, stallTimeout, heartbeatInterval };
  const known = { allow, headers, codec, onError, ...limits };
  checkLists(allow, headers);
  checkOptionNames(others, Object.keys(known), 'createGateway');
  for (const [name, limit] of Object.entries(limits)) {
    // A size of zero forbids that kind of body.
    if (limit !== undefined && !(limit === 0 && name in sizes)) checkLimit(name, limit);
  }
  if (typeof codec?.encode !== 'function' || typeof codec.decode !== 'function')
    throw misuse("The gateway's option codec takes a codec, such as jsonCodec");
  if (typeof onError !== 'function') throw misuse("The gateway's option onError must be a function");
  const maxParsedSize = options.maxBodySize ?? Number.POSITIVE_INFINITY;
  return { ...known, headers: headers.map((name) => name.toLowerCase()), maxParsedSize };
}

/** Refuses entries that no request could ever match. */
function checkLists(allow: readonly string[], headers: readonly string[]): void {
  for (const [name, list] of Object.entries({ allow, headers })) {
    if (!Array.isArray(list) || !list.every((entry) => typeof entry === 'string'))
      throw misuse(`The gateway's option ${name} must be an array of strings`);
  }
  const path = allow.find((pattern) => pattern.startsWith('/'));
  if (path !== undefined)
    throw misuse(
      `The gateway's option allow takes actions, not paths: drop the first slash of ${JSON.stringify(path)}`,
    );
  for (const name of headers) {
    try {
      // Node's own check lets a star pass, which here would be meant as a pattern.
      validateHeaderName(name.replace('*', ' '));
    } catch {
      throw misuse(`The gateway's option headers takes the exact name of each header, not ${JSON.stringify(name)}`);
    }
  }
}
