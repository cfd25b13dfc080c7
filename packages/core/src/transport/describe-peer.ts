import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import type { Peer } from '../connection/peer.js';
import { readUnixCredentials } from './unix-credentials.js';

export function describePeer(socket: Socket): Peer {
  const secure = socket as Partial<TLSSocket>;
  const certificate = secure.authorized ? secure.getPeerCertificate?.() : undefined;
  const peer: Peer = {
    address: socket.remoteAddress,
    port: socket.remotePort,
    certificate: certificate?.raw === undefined ? undefined : certificate,
  };
  if (peer.address !== undefined) return peer;
  try {
    return { ...peer, ...readUnixCredentials(socket) };
  } catch (error) {
    const unknown = {
      get(): never {
        throw error;
      },
    };
    return Object.defineProperties(peer, { uid: unknown, gid: unknown, pid: unknown });
  }
}
