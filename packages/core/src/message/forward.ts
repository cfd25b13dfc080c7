import { pipeline, type Writable } from 'node:stream';
import { type ErrorCode, misuse, RemoteError, SocketyError } from '../errors.js';
import { FastReply, NO_FILES, Part } from '../protocol.js';
import type { FileContent } from '../session/content.js';
import type { ExchangeWatcher } from '../session/exchange.js';
import type { InPart } from '../session/in-part.js';
import { Reply } from '../session/reply.js';
import type { Session } from '../session/session.js';
import { Deferred, harmless, ignore } from '../support/deferred.js';
import { type Place, Queue } from '../support/queue.js';
import { BatchReader } from './batch-reader.js';
import type { Incoming, Response } from './incoming.js';
import type { Message } from './message.js';
import { type Kind, Outgoing } from './outgoing.js';
import { nearestCode } from './reply-codes.js';
import type { Request, SendOptions } from './request.js';
import type { Sender } from './sender.js';
import { annotationsOf, type MetadataOptions, Sent } from './sending.js';

/** Failures of the relay's own upstream, whose text names hosts that the caller need not know. */
const UPSTREAM_FAILURES: readonly ErrorCode[] = [
  'CONNECTION_FAILED',
  'CONNECTION_CLOSED',
  'PROTOCOL_ERROR',
  'UNAUTHORIZED',
  'UNAVAILABLE',
];

/** By the caller's session: the relays that have passed on a reply and stay open for more, oldest first. */
const answered = new WeakMap<Session, Queue<Relay>>();

function contentOf(part: InPart): Omit<FileContent, 'name'> {
  if (part.reader?.begun) throw misuse('A message that is being read cannot also be forwarded');
  const reader = new BatchReader(part);
  return { size: part.size, body: () => reader, repeatable: false };
}

/** What arrived, as something to send. Its parts are read only as fast as they leave. */
function passOn<K extends Kind>(kind: K, { arrival }: Incoming): Outgoing<K> {
  const { head, payload, parts } = arrival;
  const data = payload ?? contentOf(arrival.payloadPart());
  const files: readonly FileContent[] =
    parts === null
      ? NO_FILES
      : head.files.map(({ name }, i) => ({ name, ...contentOf(parts[Part.FirstFile + i] as InPart) }));
  return new Outgoing(kind, head.action, head.actionSize, data, files, head.hasStream);
}

function pipeStream(from: Incoming, to: Writable | null): void {
  // Either end learns of a failure through its own stream.
  if (to !== null && from.stream !== null) pipeline(from.stream, to, ignore);
}

function forCaller(error: SocketyError): SocketyError {
  const { code, maybeHandled } = error;
  // A pool that had no peer up in time lists its addresses.
  const namesHosts = UPSTREAM_FAILURES.includes(code as ErrorCode) || (code === 'TIMEOUT' && !maybeHandled);
  if (!namesHosts || error instanceof RemoteError) return error;
  const message = `The relay's upstream failed (${code})`;
  return new SocketyError(code === 'TIMEOUT' ? 'TIMEOUT' : 'UNAVAILABLE', message, { maybeHandled });
}

/** A response whose source is the upstream, so that a failure midway reads as one before it would. */
class RelayedReply extends Reply {
  override fail(error: SocketyError): void {
    const ofPipe = error.code === 'SOURCE_FAILED' && error.cause instanceof SocketyError;
    super.fail(forCaller(ofPipe ? (error.cause as SocketyError) : error));
  }
}

/** Passes the replies of one forwarded request back, and its caller's cancellation on. */
class Relay implements ExchangeWatcher {
  /** Settles with the first reply, so that a handler is not counted as running while later ones are possible. */
  readonly begun = new Deferred<void>();
  private place: Place<Relay> | null = null;

  constructor(
    private readonly message: Message,
    private readonly request: Request,
  ) {}

  async run(): Promise<void> {
    const { message } = this;
    message.arrival.watch(this);
    try {
      // Not `for await`, whose end would cost two more promises after a fast reply.
      const replies = this.request.responses();
      let next = await replies.next();
      for (; !next.done && typeof next.value !== 'number'; next = await replies.next()) {
        const backpressure = this.respond(next.value);
        if (backpressure !== null) await backpressure.catch(ignore);
      }
      if (!next.done) message.arrival.fastReply(next.value as number);
    } catch (error) {
      this.fail(error as SocketyError);
    }
    this.place?.queue.remove(this.place);
    this.place = null;
    message.arrival.watch(null);
    this.begun.resolve();
  }

  onCancel(reason: SocketyError): void {
    this.request.cancel(reason);
  }

  onRelease(): void {
    this.request.release();
  }

  private respond(response: Response): Promise<void> | null {
    const exchange = this.message.arrival;
    const { arrival } = response;
    const first = !exchange.replied;
    // Asks the caller to say when it takes no more replies, which nothing else would tell a relay.
    const reply = new RelayedReply(exchange, passOn('response', response), true);
    if (arrival.metadata !== null) reply.annotations = annotationsOf({ hints: arrival.metadata });
    if (reply.hasStream) pipeStream(response, new Sent(reply).stream);
    exchange.respond(reply);
    if (first) this.onAnswered();
    if (arrival.openParts === 0) return first ? null : reply.written.promise;
    return null;
  }

  /** A base peer never says that it is done, nor does a caller that never looked at its reply. */
  private onAnswered(): void {
    const { session } = this.message.arrival;
    const relays = answered.get(session) ?? new Queue();
    if (relays.length === 0) answered.set(session, relays);
    this.place = relays.push(this);
    this.begun.resolve();
    if (relays.length <= session.limits.maxRunningHandlers) return;
    const oldest = relays.shift() as Relay;
    oldest.place = null;
    oldest.request.release();
    if (session.extended)
      oldest.fail(new SocketyError('LIMIT_EXCEEDED', 'The relay has over maxRunningHandlers requests open'));
  }

  private fail(error: SocketyError): void {
    const { message } = this;
    const shown = forCaller(error);
    try {
      message.arrival.failWith(shown, nearestCode(shown));
    } catch {
      // An error that only just fitted on its way here may not fit again.
      message.arrival.fastReply(FastReply.InternalError);
    }
    message.arrival.stop(error);
  }
}

export function forward(message: Message, upstream: Sender, overrides?: MetadataOptions): Promise<void> {
  const exchange = message.arrival;
  const { metadata, deadline } = exchange;
  const outgoing = passOn('message', message);
  const plain = metadata === null && deadline === null && overrides === undefined;
  const options: SendOptions | undefined = plain
    ? undefined
    : {
        metadata: metadata ?? undefined,
        ...overrides,
        timeout: deadline === null ? undefined : deadline - performance.now(),
      };

  if (!message.expectsResponse && !outgoing.hasStream) {
    const passed = upstream.pass(outgoing as Outgoing<'message', false>, options);
    passed.catch((error: SocketyError) => exchange.stop(error));
    return passed;
  }
  const request = upstream.send(outgoing, options);
  pipeStream(message, request.stream);
  if (!message.expectsResponse) {
    request.release();
    return harmless(request.sent());
  }
  const relay = new Relay(message, request);
  void relay.run();
  return relay.begun.promise;
}
