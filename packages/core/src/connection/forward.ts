import { FastReply, Mark, NO_FILES, Part } from '@sockety/protocol-spec';
import { type ErrorCode, misuse, RemoteError, SocketyError } from '../errors.js';
import { checkOptionNames } from '../option-names.js';
import { clock } from '../platform.js';
import type { CallWatcher } from '../session/calls/call-signals.js';
import type { ServerCall } from '../session/calls/server-call.js';
import { BatchReader } from '../session/receive/batch-reader.js';
import type { InboundMessage } from '../session/receive/inbound-message.js';
import type { InboundPart } from '../session/receive/inbound-part.js';
import type { FileContent, Piece, Source } from '../session/send/content.js';
import { Deferred, harmless, ignore } from '../support/deferred.js';
import { topicOf } from '../support/topic-action.js';
import type { ItemForm } from '../values/index.js';
import type { Response } from './incoming.js';
import type { Message } from './message.js';
import { type Kind, Outgoing } from './outgoing.js';
import { packedPayload } from './payload.js';
import { PlainItems } from './plain-items.js';
import { nearestCode, topicClosing } from './reply-codes.js';
import type { Request } from './request.js';
import { annotationsOf, METADATA_OPTIONS, type MetadataOptions, type SendOptions } from './send-options.js';
import type { Sender } from './sender.js';

/** Failures of the relay's own upstream, whose text names hosts that the caller need not know. */
const UPSTREAM_FAILURES: readonly string[] = [
  'CONNECTION_FAILED',
  'CONNECTION_CLOSED',
  'PROTOCOL_ERROR',
  'UNAUTHORIZED',
  'UNAVAILABLE',
  'TIMEOUT',
];

function forCaller(error: SocketyError): SocketyError {
  const { code, maybeHandled } = error;
  if (!UPSTREAM_FAILURES.includes(code) || error instanceof RemoteError) return error;
  const shown: ErrorCode = code === 'TIMEOUT' ? 'TIMEOUT' : 'UNAVAILABLE';
  return new SocketyError(shown, `The relay's upstream failed (${code})`, { maybeHandled });
}

/** A part that has arrived, as the source of one that leaves. It is read only as fast as it is sent. */
class RelayedPart implements Source {
  private reader: BatchReader;

  constructor(
    private readonly part: InboundPart,
    private readonly message: InboundMessage,
  ) {
    if (part.reader?.begun) throw misuse('A message that is being read cannot also be forwarded');
    this.reader = new BatchReader(part);
  }

  takeForm(form: ItemForm): boolean {
    const { part, message } = this;
    if (!message.has(Mark.ShapedItems)) return false;
    if (form !== 'shaped')
      this.reader = new BatchReader(new PlainItems(part, message.reception.limits.maxPayloadSize, form));
    return form === 'shaped';
  }

  pull(): Promise<Piece> {
    const piece = this.reader.pull();
    // A failure of the upstream midway reads as one before the response would.
    return this.message.head.parent === null
      ? piece
      : piece.catch((error: SocketyError) => Promise.reject(forCaller(error)));
  }

  close(error: SocketyError | null): void {
    if (error !== null) this.part.abandon(error);
  }
}

/** What arrived, as something to send. */
function passOn<K extends Kind>(kind: K, message: InboundMessage): Outgoing<K> {
  const { head } = message;
  const contentOf = (index: number): Omit<FileContent, 'name'> => {
    const source = new RelayedPart(message.part(index), message);
    return { size: message.part(index).size, body: () => source, repeatable: false };
  };
  const data = packedPayload(message) ?? message.payload ?? contentOf(Part.Payload);
  const files =
    head.files.length === 0 ? NO_FILES : head.files.map(({ name }, i) => ({ name, ...contentOf(Part.FirstFile + i) }));
  const stream = head.hasStream ? new RelayedPart(message.part(Part.Stream), message) : null;
  message.relayed = true;
  return new Outgoing(kind, head.action, head.actionSize, data, files, head.hasStream, stream);
}

/** Passes the replies of one forwarded request back, and its caller's end on. */
class Relay implements CallWatcher {
  /** Settles with the first reply, so that a handler is not counted as running while later ones are possible. */
  readonly begun = new Deferred<void>();

  constructor(
    private readonly call: ServerCall,
    private readonly request: Request,
  ) {}

  async run(): Promise<void> {
    const { call, request } = this;
    try {
      const replies = call.wantsOne ? null : request.responses();
      const first = request.response();
      call.watch(this);
      if (replies === null) this.passBack(await first);
      else for await (const reply of replies) await this.passBack(reply)?.catch(ignore);
    } catch (error) {
      this.fail(error as SocketyError);
    }
    this.begun.resolve();
  }

  onCancel(reason: SocketyError): void {
    this.request.cancel(reason);
  }

  onRelease(): void {
    this.request.release();
  }

  onDrain(): void {
    if (topicOf(this.call.action) === undefined) return;
    this.call.failWith(topicClosing(), FastReply.Reject);
    this.request.release();
  }

  /** Returns what to wait for before the next, if the caller is to slow the upstream down. */
  private passBack(reply: Response | number): Promise<void> | null {
    const { call } = this;
    if (typeof reply === 'number') {
      call.fastReply(reply);
      return null;
    }
    const { inbound } = reply;
    const outgoing = passOn('response', inbound);
    const response = call.createResponse(outgoing);
    const { payloadSize } = inbound.head;
    response.stream = outgoing.stream;
    // The upstream holds it in memory, and may ask us to. So it counts against this caller, and not against all others.
    if (inbound.chunk === null && payloadSize <= inbound.reception.limits.maxPayloadSize)
      response.borrowedWeight = payloadSize;
    if (inbound.metadata !== null) response.annotations = annotationsOf({ hints: inbound.metadata });
    call.respond(response, inbound.has(Mark.Last));
    this.begun.resolve();
    return call.open && inbound.openParts === 0 ? response.written.promise : null;
  }

  private fail(error: SocketyError): void {
    const { call } = this;
    const shown = forCaller(error);
    try {
      call.failWith(shown, nearestCode(shown));
    } catch {
      // An error that only just fitted on its way here may not fit again.
      call.fastReply(FastReply.InternalError);
    }
    call.message?.stop(error);
  }
}

function optionsFor(
  { call, inbound: { metadata } }: Message,
  overrides: MetadataOptions | undefined,
): SendOptions | undefined {
  // A one-way message has left its sender, and is never given up for its time.
  const timeout = call.deadline === null || !call.expectsReply ? undefined : call.deadline - clock.now();
  if (metadata === null && timeout === undefined) return overrides;
  return { metadata: metadata ?? undefined, ...overrides, timeout };
}

export function forward(message: Message, upstream: Sender, overrides?: MetadataOptions): Promise<void> {
  if (typeof upstream?.send !== 'function') throw misuse('forward() takes a connection or a pool');
  if (overrides !== undefined) checkOptionNames(overrides, METADATA_OPTIONS, 'forward');
  const { call, inbound } = message;
  const outgoing = passOn('message', inbound);
  const options = optionsFor(message, overrides);
  if (call.expectsReply) {
    const relay = new Relay(call, upstream.send(outgoing, options));
    void relay.run();
    return relay.begun.promise;
  }
  if (!outgoing.hasStream) return upstream.pass(outgoing as Outgoing<'message', false>, options);
  const request = upstream.send(outgoing, options);
  request.release();
  return harmless(request.sent());
}
