import type { Callback, StreamWriter } from '../connection/stream-writer.js';
import { misuse } from '../errors.js';
import { asBuffer, isBytes } from '../values/codec.js';

function whenCalledBack(begin: (callback: Callback) => void): Promise<void> {
  return new Promise((resolve, reject) => begin((error) => (error ? reject(error) : resolve())));
}

/** @internal The stream of an outgoing message or response. Aborting it aborts that message. */
export function writerOf(writer: StreamWriter): WritableStream<Uint8Array | string> {
  return new WritableStream({
    start(controller) {
      writer.onFail = (error) => controller.error(error);
      // The method `abort` would wait for a write that the peer is holding back.
      controller.signal.addEventListener('abort', () => writer.abort(controller.signal.reason));
    },
    write(chunk) {
      if (typeof chunk !== 'string' && !isBytes(chunk)) {
        const error = misuse('A stream takes a Uint8Array or a string');
        writer.abort(error);
        throw error;
      }
      writer.add(typeof chunk === 'string' ? Buffer.from(chunk) : asBuffer(chunk));
      return whenCalledBack((callback) => writer.accept(callback));
    },
    close: () => whenCalledBack((callback) => writer.end(callback)),
  });
}
