import {
  BYTE_BUDGET,
  EMPTY,
  MAX_EXTENSION_SIZE,
  MIN_BYTE_BUDGET,
  type PacketOf,
  ProtocolError,
  VERSION,
} from '@sockety/protocol-spec';
import { SocketyError } from '../errors.js';
import type { Limits } from '../limits.js';
import type { PeerTerms } from './peer-terms.js';
import type { Output } from './send/output.js';

/** An opening and a Hello, with room for packets of later versions. */
export const MAX_HANDSHAKE_SIZE: number = 4 * MAX_EXTENSION_SIZE;

const toU32 = (value: number): number => Math.min(Math.ceil(value), 0xffffffff);

/** A dialler presents credentials, a guard checks them, and an acceptor takes anyone. */
export const enum Role {
  Dialler,
  Acceptor,
  Guard,
}

export interface HandshakeOwner {
  /** Must be answered with `accept()`, or by failing the session. */
  onCredentials(credentials: Buffer): void;
  open(): void;
  fail(error: SocketyError): void;
}

/** Takes a session from its first byte to open. */
export class Handshake {
  private heardHello = false;

  constructor(
    private readonly role: Role,
    private readonly credentials: Buffer,
    /** The byte budget that a peer of version 2 starts with. */
    readonly byteBudget: number,
    private readonly output: Output,
    private readonly peer: PeerTerms,
    private readonly limits: Limits,
    private readonly owner: HandshakeOwner,
  ) {}

  /** Throws if a peer that is still not accepted has sent more than a handshake needs. */
  checkSize(bytesReceived: number): void {
    if (this.peer.extended && bytesReceived > MAX_HANDSHAKE_SIZE) {
      throw new ProtocolError('The peer sent too much before it was accepted');
    }
  }

  onOpening(channels: number, extended: boolean): void {
    const { owner, peer, role } = this;
    peer.channels = channels;
    peer.version = extended ? 1 : 0;
    if (extended) {
      if (role !== Role.Guard) this.sayHello();
    } else if (this.credentials.length > 0) {
      owner.fail(
        new SocketyError('UNSUPPORTED', 'The peer speaks only the base protocol, which cannot carry credentials'),
      );
    } else if (role === Role.Guard) owner.onCredentials(EMPTY);
    else owner.open();
  }

  onHello({
    maxFiles,
    maxHeadSize,
    credentials,
    version = 1,
    byteBudget = BYTE_BUDGET,
    takesShapes,
  }: PacketOf<'hello'>): void {
    const { peer } = this;
    if (this.heardHello) throw new ProtocolError('The peer sent a second Hello');
    this.heardHello = true;
    Object.assign(peer, { maxFiles, maxHeadSize, version: Math.min(Math.max(version, 1), VERSION) });
    if (peer.takesMarks) Object.assign(peer, { byteBudget, takesShapes: takesShapes === true });
    if (peer.byteBudget < MIN_BYTE_BUDGET)
      throw new ProtocolError(`The peer's Hello gives a byte budget of ${byteBudget}`);
    if (this.role === Role.Guard) this.owner.onCredentials(credentials);
    else this.owner.open();
  }

  /** The guard's host has accepted the peer. */
  accept(): void {
    if (this.peer.extended) this.sayHello();
    this.owner.open();
  }

  private sayHello(): void {
    const { limits, credentials, byteBudget } = this;
    this.output.control({
      kind: 'hello',
      patience: toU32(limits.deadPeerTimeout),
      maxFiles: toU32(limits.maxFiles),
      maxHeadSize: toU32(limits.maxHeadSize),
      credentials,
      version: VERSION,
      byteBudget,
      takesShapes: true,
    });
  }
}
