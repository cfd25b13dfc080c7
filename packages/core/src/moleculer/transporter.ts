import type { Readable } from 'node:stream';
import type * as Moleculer from 'moleculer';
import { Errors, Transporters } from 'moleculer';
import { misuse } from '../errors.js';
import { Draft, type Message, type Outgoing, type SocketyError } from '../index.js';
import { IncomingStreams } from './incoming-streams.js';
import { Mesh } from './mesh.js';
import { resolveSettings, type Settings, type TransporterOptions } from './options.js';
import { OutgoingStreams } from './outgoing-streams.js';
import { PACE } from './pacer.js';
import {
  closesStream,
  DISCONNECT,
  hasObjects,
  opensStream,
  type Packet,
  REQUEST,
  RESPONSE,
  type Transit,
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

/** Moleculer retries only its own errors, and a packet that was cut off has not been handled. */
function toRetryable({ type, target, payload }: Packet, cause: SocketyError): Error {
  const error =
    type === REQUEST
      ? new Errors.RequestRejectedError({ action: payload.action, nodeID: target })
      : unreachable(target as string);
  return Object.assign(error, { cause });
}

function unreachable(nodeID: string): Error {
  const message = `There is no connection to node ${JSON.stringify(nodeID)}`;
  return new Errors.MoleculerRetryableError(message, 503, 'NODE_UNREACHABLE');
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

  private readonly settings: Settings;
  /** By the bytes of their first packet. */
  private readonly arrivingStreams = new WeakMap<Buffer, Readable>();
  private incoming!: IncomingStreams;
  private outgoing!: OutgoingStreams;
  private mesh: Mesh | null = null;

  constructor(options: TransporterOptions);
  constructor(options: TransporterOptions, ...extra: unknown[]) {
    super();
    if (extra.length > 0) throw misuse('SocketyTransporter takes one object of options');
    this.settings = resolveSettings(options);
  }

  /** Where other nodes reach this one. Null until the broker has started, and if it does not listen. */
  get address(): string | null {
    return this.mesh?.address ?? null;
  }

  /** @internal */
  override init(...given: Parameters<Moleculer.Transporter['init']>): void {
    super.init(...given);
    const { transit, settings } = this;
    this.incoming = new IncomingStreams(transit, (packet) => this.handle(packet), settings.unreadTimeout);
    this.outgoing = new OutgoingStreams(transit, {
      serialize: (packet) => this.serializeWithin(packet),
      send: (packet, serialized) => this.send(packet.type, serialized, { packet, serialized }),
      linkTo: (nodeID) => this.mesh?.linkTo(nodeID) ?? null,
    });
    for (const name of settings.unused) this.logger.warn(`The option ${name} has no effect without listen`);
  }

  override async connect(): Promise<void> {
    const { nodeID, instanceID, namespace } = this.broker;
    this.mesh = new Mesh({ nodeID, instanceID, namespace, startedAt: Date.now(), paces: true }, this.settings, {
      onJoin: (node) => void this.transit.discoverer.discoverNode(node),
      onLeave: (node) => this.onLeave(node),
      onPacket: (message, data) => this.onPacket(message, data),
      onConflict: (rival) => this.onConflict(rival),
      warn: (text) => this.logger.warn(text),
    });
    await this.mesh.start();
    await this.onConnected();
  }

  override async disconnect(): Promise<void> {
    this.connected = false;
    this.failStreams('this node has stopped');
    await this.mesh?.close();
  }

  // A node is sent only what is meant for it, so there are no topics. The types of 0.15 require all three.
  override async subscribe(): Promise<void> {}
  override async subscribeBalancedRequest(): Promise<void> {}
  override async subscribeBalancedEvent(): Promise<void> {}

  /** @internal */
  override publish(published: Moleculer.Packet): Promise<void> {
    const packet = published as Packet;
    const { type, payload } = packet;
    if (payload.stream || closesStream(packet)) return this.outgoing.publish(packet);
    const isResult = type === RESPONSE && payload.success;
    try {
      const serialized = this.serializeWithin(packet);
      return this.send(type, serialized, { packet, serialized });
    } catch (error) {
      // Moleculer only logs a rejection, but sends the caller what is thrown in place of a result.
      if (isResult || !(error instanceof Errors.MoleculerError)) throw error;
      return Promise.reject(error);
    }
  }

  override send(type: string, data: Buffer, envelope: object): Promise<void> {
    const { packet, serialized } = envelope as Envelope;
    if (!packet.target) return this.broadcast(toMessage(type, data));
    const connection = this.mesh?.linkTo(packet.target)?.connection;
    if (connection === undefined) return Promise.reject(unreachable(packet.target));
    // A middleware that changed the first packet must get to see the chunks too.
    const isBare = opensStream(packet) && !hasObjects(packet) && data === serialized;
    const sent =
      (isBare ? this.outgoing.openBare(connection, packet, data) : null) ?? connection.pass(toMessage(type, data));
    return sent.catch((cause: SocketyError) => Promise.reject(toRetryable(packet, cause)));
  }

  /** @internal */
  override incomingMessage(type: string, data: Buffer): Promise<void> {
    try {
      const packet = this.deserialize(type, data) as Packet;
      if (type === DISCONNECT) this.onGoodbye(packet).catch(this.logFailure);
      else if (opensStream(packet)) this.incoming.begin(packet, this.arrivingStreams.get(data));
      else if (!(closesStream(packet) && this.incoming.end(packet))) this.handle(packet);
    } catch (error) {
      this.logger.warn(`A packet of type ${JSON.stringify(type)} cannot be read.`, error);
    }
    return DONE;
  }

  private serializeWithin(packet: Packet): Buffer {
    const serialized = this.serialize(packet as Moleculer.Packet);
    const { maxPayloadSize } = this.settings;
    if (serialized.length <= maxPayloadSize) return serialized;
    const message = `A packet of ${serialized.length} bytes exceeds maxPayloadSize, ${maxPayloadSize} bytes`;
    throw new Errors.MoleculerError(message, 413, 'PACKET_TOO_LARGE');
  }

  /** It waits for no node: one that is slow or lost must not hold up a start, a stop or a heartbeat. */
  private broadcast(message: Outgoing<'message', false>): Promise<void> {
    for (const connection of this.mesh?.connections() ?? []) void connection.pass(message);
    return DONE;
  }

  private onPacket(message: Message, data: Buffer): void {
    if (message.action === PACE) {
      this.incoming.pace(message, data);
      return;
    }
    if (message.stream !== null) {
      if (!this.connected) {
        void message.reject();
        return;
      }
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

  /** Moleculer raises its own error when it sees its id in another process's INFO. */
  private onConflict(instanceID: string): void {
    const { nodeID, PROTOCOL_VERSION, stopping } = this.broker as Moleculer.ServiceBroker & { stopping: boolean };
    if (!this.connected || stopping) return;
    // If the program goes on, it must not take the id back.
    this.disconnect().catch(this.logFailure);
    const payload = { id: '', sender: nodeID, ver: PROTOCOL_VERSION, instanceID };
    this.handle({ type: 'INFO', payload });
  }

  /** A node that stops takes its unfinished streams with it. */
  private async onGoodbye(packet: Packet): Promise<void> {
    const { sender } = packet.payload;
    await this.incoming.finishFrom(sender);
    this.failStreams(`node ${JSON.stringify(sender)} has stopped`, sender);
    this.handle(packet);
  }

  private onLeave(nodeID: string): void {
    this.failStreams(`node ${JSON.stringify(nodeID)} disconnected`, nodeID);
    this.transit.discoverer.remoteNodeDisconnected(nodeID, this.connected);
  }

  /** Those between this node and one other, or all of them. */
  private failStreams(why: string, nodeID?: string): void {
    const error = new Error(`The stream was cut short: ${why}`);
    this.incoming.fail(error, nodeID);
    this.outgoing.fail(error, nodeID);
  }
}
