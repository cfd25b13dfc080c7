import type { Readable } from 'node:stream';
import type * as Moleculer from 'moleculer';
import { Errors, Transporters } from 'moleculer';
import { type Connection, DEFAULT_LIMITS, Draft, type Message, type Outgoing } from '../index.js';
import { IncomingStreams } from './incoming-streams.js';
import { Mesh } from './mesh.js';
import { type Addresses, resolveAddresses, type TransporterOptions } from './options.js';
import { OutgoingStreams } from './outgoing-streams.js';
import {
  closesStream,
  DISCONNECT,
  failStreamsFrom,
  opensByteStream,
  type Packet,
  RESPONSE,
  type Transit,
  watchResponseStreams,
} from './transit.js';

/** Goes with a packet's bytes through Moleculer's middlewares, which may compress or encrypt them. */
interface Envelope {
  readonly packet: Packet;
  readonly serialized: Buffer;
}

const DONE = Promise.resolve();

const drafts = new Map<string, Draft<{ data: Buffer }>>();

/** Each packet is a one-way message, whose action is the packet's type. */
function toMessage(type: string, data: Buffer): Outgoing<'message', false> {
  let draft = drafts.get(type);
  if (draft === undefined) {
    draft = Draft.for(type).data();
    drafts.set(type, draft);
  }
  return draft({ data });
}

/** Carries a Moleculer cluster over Sockety connections: `new ServiceBroker({ transporter: new SocketyTransporter(...) })`. */
export class SocketyTransporter extends Transporters.Base {
  /** @internal These five are set by the base class. */
  declare connected: boolean;
  /** @internal */
  declare broker: Moleculer.ServiceBroker;
  /** @internal */
  declare logger: Moleculer.LoggerInstance;
  /** @internal */
  declare transit: Transit;
  /** @internal */
  declare messageHandler: (type: string, packet: Packet) => Promise<unknown>;

  private readonly addresses: Addresses;
  private readonly outgoing = new OutgoingStreams((packet) => this.post(packet));
  /** By the bytes of their first packet. */
  private readonly arrivingStreams = new WeakMap<Buffer, Readable>();
  private incoming: IncomingStreams | null = null;
  private mesh: Mesh | null = null;

  constructor(private readonly options: TransporterOptions) {
    super();
    this.addresses = resolveAddresses(options ?? {});
  }

  /** Where other nodes reach this one. Null until the broker has started, and if it does not listen. */
  get address(): string | null {
    return this.mesh?.address ?? null;
  }

  /** @internal */
  override init(...given: Parameters<Moleculer.Transporter['init']>): void {
    super.init(...given);
    watchResponseStreams(this.transit, this.outgoing.sources);
  }

  override async connect(): Promise<void> {
    const { nodeID, instanceID, namespace } = this.broker;
    const { unreadTimeout = DEFAULT_LIMITS.unreadTimeout } = this.options;
    this.incoming = new IncomingStreams(this.transit, (packet) => this.handle(packet), unreadTimeout);
    this.mesh = new Mesh({ nodeID, instanceID, namespace }, this.addresses, this.options, {
      onJoin: (node) => void this.transit.discoverer.discoverNode(node),
      onLeave: (node) => this.onLeave(node),
      onPacket: (message, data) => this.onPacket(message, data),
      warn: (text) => this.logger.warn(text),
    });
    await this.mesh.start();
    await this.onConnected();
  }

  override async disconnect(): Promise<void> {
    this.connected = false;
    await this.mesh?.close();
  }

  // A node is sent only what is meant for it, so there are no topics. The types of 0.15 require all three.
  override async subscribe(): Promise<void> {}
  override async subscribeBalancedRequest(): Promise<void> {}
  override async subscribeBalancedEvent(): Promise<void> {}

  /** @internal */
  override publish(published: Moleculer.Packet): Promise<void> {
    const packet = published as Packet;
    const { target, payload } = packet;
    const isChunk = payload.seq && payload.stream && this.connectionTo(target as string) !== null;
    if (closesStream(packet)) this.outgoing.end(packet);
    return (isChunk ? this.outgoing.write(packet) : null) ?? this.post(packet);
  }

  override send(type: string, data: Buffer, envelope: object): Promise<void> {
    const { packet, serialized } = envelope as Envelope;
    if (!packet.target) return this.broadcast(toMessage(type, data));
    const connection = this.connectionTo(packet.target);
    if (connection === null) {
      const message = `There is no connection to node ${JSON.stringify(packet.target)}`;
      return Promise.reject(new Errors.MoleculerRetryableError(message, 503, 'NODE_UNREACHABLE'));
    }
    // A middleware that changed the first packet must get to see the chunks too.
    if (opensByteStream(packet) && data === serialized) return this.outgoing.begin(connection, packet, data);
    return connection.pass(toMessage(type, data));
  }

  /** @internal */
  override incomingMessage(type: string, data: Buffer): Promise<void> {
    try {
      const packet = this.deserialize(type, data) as Packet;
      const source = opensByteStream(packet) ? this.arrivingStreams.get(data) : undefined;
      if (type === DISCONNECT) this.onGoodbye(packet).catch(this.logFailure);
      else if (source !== undefined) this.incoming?.begin(packet, source);
      else if (!(closesStream(packet) && this.incoming?.end(packet))) this.handle(packet);
    } catch (error) {
      this.logger.warn(`A packet of type ${JSON.stringify(type)} cannot be read.`, error);
    }
    return DONE;
  }

  private post(packet: Packet): Promise<void> {
    const serialized = this.serialize(packet as Moleculer.Packet);
    const { maxPayloadSize = DEFAULT_LIMITS.maxPayloadSize } = this.options;
    if (serialized.length <= maxPayloadSize) return this.send(packet.type, serialized, { packet, serialized });
    const message = `A packet of ${serialized.length} bytes exceeds maxPayloadSize, ${maxPayloadSize} bytes`;
    const error = new Errors.MoleculerError(message, 413, 'PACKET_TOO_LARGE');
    // Moleculer only logs a rejection, but sends the caller what is thrown in place of a result.
    if (packet.type === RESPONSE && packet.payload.success && packet.payload.seq === undefined) throw error;
    return Promise.reject(error);
  }

  /** It waits for no node: one that is slow or lost must not hold up a start, a stop or a heartbeat. */
  private broadcast(message: Outgoing<'message', false>): Promise<void> {
    for (const connection of this.mesh?.connections() ?? []) void connection.pass(message);
    return DONE;
  }

  private connectionTo(nodeID: string): Connection | null {
    const connection = this.mesh?.connectionTo(nodeID);
    return connection?.state === 'open' ? connection : null;
  }

  private onPacket(message: Message, data: Buffer): void {
    if (message.stream !== null) {
      this.arrivingStreams.set(data, message.stream);
      void message.accept();
    }
    void this.receive(message.action, data);
  }

  private handle(packet: Packet): void {
    // Moleculer 0.14 rejects when an event's handler throws, or a packet lacks a field.
    this.messageHandler(packet.type, packet)?.catch(this.logFailure);
  }

  private readonly logFailure = (error: unknown): void => this.logger.error(error);

  /** A node that stops takes its unfinished streams with it. */
  private async onGoodbye(packet: Packet): Promise<void> {
    await this.incoming?.finishFrom(packet.payload.sender);
    this.failStreams(packet.payload.sender);
    this.handle(packet);
  }

  private onLeave(nodeID: string): void {
    this.failStreams(nodeID);
    this.transit.discoverer.remoteNodeDisconnected(nodeID, this.connected);
  }

  private failStreams(nodeID: string): void {
    failStreamsFrom(this.transit, nodeID);
    this.incoming?.dropFrom(nodeID);
  }
}
