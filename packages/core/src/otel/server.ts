import { context, propagation, ROOT_CONTEXT } from '@opentelemetry/api';
import { type Message, type Middleware, SocketyError } from '../index.js';
import { transparent } from '../support/observing.js';
import type { TelemetryOptions } from './options.js';
import { Recorder, type Recording } from './recorder.js';
import { OK, type Status, statusOfCode, statusOfError } from './status.js';

/** Follows a message until its handlers have ended and it has a reply, or until its caller has gone. */
class ServedCall {
  readonly recording: Recording;
  /** Whether the reply is made as the handler ends, and so is late if that is. */
  private readonly repliesLast: boolean;
  private thrown: Status | null = null;
  private answer: Status | null = null;
  private ended = false;

  constructor(
    private readonly recorder: Recorder,
    private readonly message: Message,
  ) {
    const { action, call } = message;
    const route = message.root?.find(action);
    this.repliesLast = route?.givesResult === true;
    // Not the active context, which is that of whatever opened the socket.
    this.recording = recorder.start(action, route?.name, propagation.extract(ROOT_CONTEXT, message.metadata));
    if (call.observers === undefined) call.observers = [this];
    else call.observers.push(this);
    // An async step before this one may have outlasted the caller.
    if (call.error !== null) this.answer = statusOfError(call.error);
    const awaitHandlers = (): void => call.afterHandlers(() => this.onHandled());
    // A listener that kept the message for later: its chain counts as running only once it has returned.
    if (call.holds === 0) queueMicrotask(awaitHandlers);
    else awaitHandlers();
  }

  onThrown(error: unknown): void {
    this.thrown ??= statusOfError(error);
  }

  onAnswer(answer: SocketyError | number): void {
    this.answer ??= typeof answer === 'number' ? statusOfCode(answer, this.message.action) : statusOfError(answer);
  }

  /** At once, since a handler that ignores its signal may never end. */
  onCancel(reason: SocketyError): void {
    this.onAnswer(reason);
    this.end();
  }

  onLateEnd(): void {
    this.end();
  }

  private onHandled(): void {
    const { call, deadline, expectsResponse } = this.message;
    // No timer can fire while a handler computes.
    if (this.repliesLast && expectsResponse && deadline !== undefined && deadline < Date.now())
      this.answer ??= statusOfError(new SocketyError('TIMEOUT', 'The handler ended after its deadline'));
    if (call.replied || !call.open) this.end();
  }

  private end(): void {
    if (this.ended) return;
    this.ended = true;
    const { answer, thrown } = this;
    const { call } = this.message;
    // A subscription may stay open for days, and must not keep its span and its payload.
    if (call.open) call.observers = call.observers?.filter((observer) => observer !== this) ?? [];
    // The caller of a handler with a bug is told only of an internal error, but here the cause is known.
    const status = thrown === null ? (answer ?? OK) : { ...thrown, code: (answer ?? OK).code };
    this.recorder.end(this.recording, status);
  }
}

/** Middleware, for `handler.wrap`, that runs each message in a server span under the caller's, and times it. */
export function serverTelemetry(options: TelemetryOptions = {}): Middleware {
  const recorder = new Recorder('server', options);
  return transparent((message: Message, next: () => unknown) =>
    context.with(new ServedCall(recorder, message).recording.context, next),
  );
}
