import type { FastReply } from '@sockety/protocol-spec';
import type { HttpHeaders, PeerCertificate } from '../platform.js';

/** Who is at the other end of a connection. */
export interface Peer {
  /** The IP address; undefined on a Unix socket. */
  readonly address: string | undefined;
  readonly port: number | undefined;
  /** The TLS certificate, only if it was verified. */
  readonly certificate: PeerCertificate | undefined;
  /**
   * From the kernel, on a Unix socket. This needs Linux and the package `koffi`. Without it, reading
   * `uid`, `gid` or `pid` throws, so that a check that cannot be made refuses.
   */
  readonly uid?: number;
  readonly gid?: number;
  readonly pid?: number;
  /** For a client that came by WebSocket: the path and query of its HTTP request. */
  readonly url?: string | undefined;
  /** The headers of that request, with their names in lower case. */
  readonly headers?: HttpHeaders | undefined;
  /** The cookies of that request. */
  readonly cookies?: { readonly [name: string]: string | undefined } | undefined;
}

/** A program states the type of its identities once: `declare module 'sockety' { interface Register { identity: User } }`. */
// biome-ignore lint/suspicious/noEmptyInterface: programs add to it
export interface Register {}

/** What `authenticate` gives for a peer: the type in `Register`, or else unknown. */
export type Identity = Register extends { identity: infer Declared } ? Declared : unknown;

type Verdict = Identity | false | null | undefined | 0 | '' | FastReply;

export interface AuthenticationRequest {
  /** Whatever the client passed as `credentials`. It comes from the network: check its shape. */
  readonly credentials: unknown;
  readonly peer: Peer;
}

/** Returns the peer's identity. A falsy result, a code from 1 to 5 or a throw refuses it; only a `RemoteError` tells it why. */
export type Authenticate = (request: AuthenticationRequest) => Verdict | PromiseLike<Verdict>;
