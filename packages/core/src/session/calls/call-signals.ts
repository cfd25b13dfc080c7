import type { SocketyError } from '../../errors.js';

/** Hears what the signals would say, for far less than a signal costs, and also of a caller that has had enough. */
export interface CallWatcher {
  onCancel(reason: SocketyError): void;
  onRelease?(): void;
  onDrain?(reason: SocketyError): void;
}

/** Who listens for the end of a request, on the handler's side. */
export class CallSignals implements CallWatcher {
  cancellation: AbortController | null = null;
  draining: AbortController | null = null;
  watcher: CallWatcher | null = null;

  onCancel(reason: SocketyError): void {
    this.watcher?.onCancel(reason);
    this.cancellation?.abort(reason);
  }

  onRelease(): void {
    this.watcher?.onRelease?.();
  }

  onDrain(reason: SocketyError): void {
    this.watcher?.onDrain?.(reason);
    this.draining?.abort(reason);
  }
}
