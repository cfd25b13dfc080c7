import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { sum } from '../workload.js';

/** Following more sockets would show in the memory of the scenarios that open them by the thousand. */
const MAX_SOCKETS = 1024;
const sockets: Socket[] = [];

/** Follows every connection that this process accepts from now on, whichever library serves it. */
export function followConnections(): void {
  subscribe('net.server.socket', (accepted) => {
    if (sockets.length <= MAX_SOCKETS) sockets.push((accepted as { socket: Socket }).socket);
  });
}

/** Their bytes so far, both ways and beneath TLS, or null if they were too many to follow. */
export function wireBytes(): number | null {
  return sockets.length > MAX_SOCKETS ? null : sum(sockets.map((socket) => socket.bytesRead + socket.bytesWritten));
}
