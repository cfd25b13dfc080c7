import { SocketyError } from '../errors.js';
import { EMPTY, MAX_EXTENSION_SIZE, type PacketOf, ProtocolError } from '../protocol.js';
import { Role } from './ports.js';
import type { Session } from './session.js';

/** An opening and a Hello, with room for packets of later versions. */
const MAX_HANDSHAKE_SIZE = 4 * MAX_EXTENSION_SIZE;

const toU32 = (value: number): number => Math.min(Math.ceil(value), 0xffffffff);

/** Takes a session from its first byte to open. It is dropped once the peer has said all that it must. */
export class Handshake {
  readonly deadline: number;
  private heardOpening = false;
  private heardHello = false;

  constructor(
    private readonly session: Session,
    private readonly role: Role,
    private readonly credentials: Buffer,
  ) {
    this.deadline = performance.now() + session.limits.handshakeTimeout;
  }

  onOpening(channels: number, extended: boolean): void {
    const { session, role } = this;
    this.heardOpening = true;
    session.extended = extended;
    session.outbound.channelCount = channels;
    if (extended) {
      if (role !== Role.Guard) this.sayHello();
      if (role === Role.Acceptor) this.open();
    } else if (this.credentials.length > 0) {
      session.fail(
        new SocketyError('UNSUPPORTED', 'The peer speaks only the base protocol, which cannot carry credentials'),
      );
    } else if (role === Role.Guard) session.host.onCredentials(EMPTY);
    else this.open();
  }

  onHello({ patience, maxFiles, maxHeadSize, credentials }: PacketOf<'hello'>): void {
    const { session, role } = this;
    if (this.heardHello) throw new ProtocolError('The peer sent a second Hello');
    this.heardHello = true;
    session.outbound.peerLimits = { maxFiles, maxHeadSize };
    session.liveness.onPeerPatience(patience);
    if (role === Role.Guard) session.host.onCredentials(credentials);
    else if (role === Role.Dialler) this.open();
    else session.handshake = null;
  }

  /** The guard's host has accepted the peer. */
  accept(): void {
    if (this.session.extended) this.sayHello();
    this.open();
  }

  /** Whether reading must wait: a base peer does not wait to be accepted. */
  get holdsInput(): boolean {
    return this.heardOpening && !this.session.extended;
  }

  onTimeout(): void {
    const { session } = this;
    session.decoder.assumeBase();
    if (session.handshake === null) return;
    const { handshakeTimeout } = session.limits;
    session.fail(
      new SocketyError('TIMEOUT', `The connection was not ready within handshakeTimeout, ${handshakeTimeout} ms`),
    );
  }

  checkSize(bytesReceived: number): void {
    if (this.session.extended && bytesReceived > MAX_HANDSHAKE_SIZE && !this.session.opened) {
      throw new ProtocolError('The peer sent too much before it was accepted');
    }
  }

  private sayHello(): void {
    const { limits, output } = this.session;
    output.control({
      kind: 'hello',
      patience: toU32(limits.deadPeerTimeout),
      maxFiles: toU32(limits.maxFiles),
      maxHeadSize: toU32(limits.maxHeadSize),
      credentials: this.credentials,
    });
  }

  private open(): void {
    if (this.heardHello || !this.session.extended) this.session.handshake = null;
    this.session.open();
  }
}
