import type { SocketyError } from '../../errors.js';

/** Hears how a message ends, and changes nothing. A success in time makes no event, so that it costs nothing. */
export interface CallObserver {
  /** A step threw. The answer that its caller gets for it follows. */
  onThrown(error: unknown): void;
  /** It was answered with an error, or with a code other than Accept. */
  onAnswer(answer: SocketyError | number): void;
  /** Its caller cancelled, its deadline passed or its connection was lost, before it was over. */
  onCancel(reason: SocketyError): void;
  /** It got a reply, or its caller let it go, after its handlers had ended. */
  onLateEnd(): void;
}
