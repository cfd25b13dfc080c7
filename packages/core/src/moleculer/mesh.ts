import type { AddressInfo } from 'node:net';
import {
  type Address,
  type Connection,
  Draft,
  formatAddress,
  type Message,
  msgpackCodec,
  parseAddress,
  type Server,
  SocketyError,
} from '../index.js';
import { reachableAddress } from './addresses.js';
import { Dialler } from './dialler.js';
import { type Hello, Link } from './link.js';
import { createListener, type Settings } from './options.js';

const HELLO = 'moleculer/hello';
const NODES = 'moleculer/nodes';
const hello = Draft.for(HELLO).msgpack<Hello>();
const nodes = Draft.for(NODES).msgpack<Hello[]>();

/** @internal */
export interface MeshOwner {
  onJoin(nodeID: string): void;
  /** Packets to or from the node may have been lost. */
  onLeave(nodeID: string): void;
  onPacket(message: Message, data: Buffer): void;
  /** A later process has this node's id. */
  onConflict(instanceID: string): void;
  warn(text: string): void;
}

/** @internal Links every node to every other. Each tells a newcomer of the nodes that it knows, and them of it. */
export class Mesh {
  /** Where the others reach this node, once it listens. */
  address: string | null = null;
  /** By node. Two that dial each other have two links, and each sends on its first. */
  private readonly links = new Map<string, Link[]>();
  private readonly dialler: Dialler;
  private server: Server | null = null;
  private closed = false;

  constructor(
    private readonly self: Omit<Hello, 'address'>,
    private readonly settings: Settings,
    private readonly owner: MeshOwner,
  ) {
    this.dialler = new Dialler(settings.dialling, {
      onConnection: (connection) => this.greet(connection),
      onUnreachable: (address, error) => owner.warn(`${address} cannot be reached: ${error.message}`),
    });
  }

  async start(): Promise<void> {
    const { listen, advertise, seeds } = this.settings;
    if (listen !== null) {
      const bound = await this.listen(listen);
      this.address = formatAddress(advertise ?? bound);
    }
    if (!this.closed) for (const seed of seeds) if (seed !== this.address) this.dialler.dial(seed, true);
  }

  /** Null unless it takes new messages. */
  linkTo(nodeID: string): Link | null {
    const link = this.links.get(nodeID)?.[0];
    return link?.connection.state === 'open' ? link : null;
  }

  connections(): Connection[] {
    return Array.from(this.links.values(), ([link]) => link.connection);
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([this.server?.close(), this.dialler.close()]);
  }

  private async listen(address: Address): Promise<Address> {
    const server = createListener(address, this.settings.listening);
    this.server = server.on('connection', (connection) => this.greet(connection));
    await server.listen(address);
    return address.protocol === 'unix' ? address : { ...address, port: (server.address() as AddressInfo).port };
  }

  private greet(connection: Connection): void {
    const link = new Link(connection, this.onMessage);
    connection.on('close', () => this.onClose(link));
    void connection.pass(hello({ data: { ...this.self, address: this.address } }));
  }

  private readonly onMessage = (link: Link, message: Message, data: Buffer): void => {
    if (link.node === null) {
      if (link.connection.state === 'open') this.onHello(link, readHello(message, data));
    } else if (message.action === NODES) this.onSightings(msgpackCodec.decode(data) as Hello[]);
    else if (!this.isReplaced(link.node)) this.owner.onPacket(message, data);
  };

  /** Whether a newer process has its id. Its goodbye would then be taken for the newer one's. */
  private isReplaced({ nodeID, instanceID }: Hello): boolean {
    return (this.links.get(nodeID)?.[0].node?.instanceID ?? instanceID) !== instanceID;
  }

  private onHello(link: Link, node: Hello): void {
    const { connection } = link;
    const { nodeID, instanceID, namespace, address } = node;
    if (namespace !== this.self.namespace) {
      this.owner.warn(`Node ${JSON.stringify(nodeID)} is of another namespace, ${JSON.stringify(namespace)}`);
      connection.destroy();
    } else if (instanceID === this.self.instanceID) {
      // A seed's name led here. It is dialled again, since next time it may lead to another node.
      connection.destroy();
    } else if (nodeID === this.self.nodeID) {
      // The one that gives way closes the link. Version 0.1 never would.
      if (outranks(this.self, node) && node.startedAt !== undefined)
        this.owner.warn(`An earlier process has this node's id too, ${JSON.stringify(nodeID)}, and has to stop`);
      else this.owner.onConflict(instanceID);
    } else {
      const reachable = address === null ? null : reachableAddress(address, connection.peer.address);
      link.node = { ...node, address: reachable };
      this.admit(link, link.node);
    }
  }

  private admit(link: Link, node: Hello): void {
    const { nodeID, instanceID } = node;
    const known = this.links.get(nodeID);
    if (known?.[0].node?.instanceID === instanceID) {
      known.push(link);
      return;
    }
    const rival = known?.[0].node;
    if (rival && node.startedAt !== undefined && outranks(rival, node)) {
      void link.connection.pass(nodes({ data: [rival] }));
      return;
    }
    // Either it has restarted, and its old links have yet to be found dead, or they tell their process of its rival.
    if (known !== undefined) this.owner.onLeave(nodeID);
    const others = Array.from(this.links.values(), ([other]) => other);
    this.links.set(nodeID, [link]);
    void link.connection.pass(nodes({ data: others.flatMap((other) => other.node ?? []) }));
    const news = nodes({ data: [node] });
    for (const other of node.address === null ? (known ?? []) : others) void other.connection.pass(news);
    this.owner.onJoin(nodeID);
  }

  private onSightings(sightings: readonly Hello[]): void {
    for (const node of sightings) {
      const { nodeID, address } = node;
      if (nodeID === this.self.nodeID && outranks(node, this.self)) this.owner.onConflict(node.instanceID);
      const isNew = address !== null && nodeID !== this.self.nodeID && !this.links.has(nodeID);
      if (isNew && !this.closed && this.settings.protocols.has(parseAddress(address).protocol))
        this.dialler.dial(address, false);
    }
  }

  private onClose(link: Link): void {
    if (link.node === null) return;
    const { nodeID } = link.node;
    const links = this.links.get(nodeID);
    if (!links?.includes(link)) return;
    links.splice(links.indexOf(link), 1);
    if (links.length === 0) this.links.delete(nodeID);
    this.owner.onLeave(nodeID);
    if (links[0]?.connection.state === 'open') this.owner.onJoin(nodeID);
  }
}

/** Which of two processes with one id stays. Every node that compares them comes to the same verdict. */
function outranks(a: Omit<Hello, 'address'>, b: Omit<Hello, 'address'>): boolean {
  const lead = (a.startedAt ?? 0) - (b.startedAt ?? 0);
  return lead === 0 ? a.instanceID > b.instanceID : lead > 0;
}

function readHello({ action }: Message, data: Buffer): Hello {
  const node = action === HELLO ? (msgpackCodec.decode(data) as Partial<Hello> | null) : null;
  if ([node?.nodeID, node?.instanceID, node?.namespace].every((field) => typeof field === 'string'))
    return node as Hello;
  throw new SocketyError('PROTOCOL_ERROR', 'This is a Moleculer node, and the peer did not introduce itself as one');
}
