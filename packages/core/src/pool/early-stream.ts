import { Writable } from 'node:stream';
import { SocketyError } from '../errors.js';
import { ignore } from '../support/deferred.js';

type Callback = (error?: Error | null) => void;

/** @internal The stream of a request that has no connection yet. Writes wait until it is joined to the real one. */
export class EarlyStream extends Writable {
  private target: Writable | null = null;
  /** The write or the end that came first. Node holds back the rest behind it. */
  private held: { resume(target: Writable): void; callback: Callback } | null = null;

  /** `onAbandoned` is called if it is destroyed before it is joined. */
  constructor(private readonly onAbandoned: (cause: Error | undefined) => void) {
    super();
    // The pool can make it fail, which must not end the process.
    this.on('error', ignore);
  }

  join(target: Writable): void {
    this.target = target;
    target.on('error', (error) => this.destroy(error));
    this.held?.resume(target);
    this.held = null;
  }

  override _writev(writes: { chunk: Buffer }[], callback: Callback): void {
    this.whenJoined(callback, (target) => {
      const last = writes.length - 1;
      target.cork();
      for (let i = 0; i <= last; i++) target.write(writes[i].chunk, i === last ? callback : undefined);
      target.uncork();
    });
  }

  override _final(callback: Callback): void {
    this.whenJoined(callback, (target) => target.end(callback));
  }

  override _destroy(error: Error | null, callback: Callback): void {
    if (this.target === null) this.onAbandoned(error ?? undefined);
    else this.target.destroy(error ?? undefined);
    this.held?.callback(error ?? new SocketyError('CANCELLED', 'The stream was destroyed by its writer'));
    callback(error);
  }

  private whenJoined(callback: Callback, resume: (target: Writable) => void): void {
    if (this.target === null) this.held = { resume, callback };
    else resume(this.target);
  }
}
