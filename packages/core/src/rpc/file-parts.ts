// A value with files beside it. protocol-spec/file-methods.md is its specification.
import type { Incoming } from '../connection/incoming.js';
import { checkFiles, type Kind, measureAction, Outgoing } from '../connection/outgoing.js';
import type { Progress } from '../connection/outgoing-file.js';
import { encodeValue } from '../connection/value-call.js';
import { misuse } from '../errors.js';
import { clock, type FileTransfer, type IncomingFile } from '../platform.js';
import type { FileContent } from '../session/send/content.js';
import type { Encoder } from '../values/codec.js';

/** A value and its files, as their sender gives them. */
export type SentFiles<Value = void> = {
  readonly files: readonly FileTransfer[];
  /** Told how many bytes of all the files have been sent. */
  readonly onProgress?: ((progress: Progress) => unknown) | undefined;
} & (undefined extends Value ? { readonly value?: Value | undefined } : { readonly value: Value });

/** A value, and its files as they arrive. */
export interface ReceivedFiles<Value = void> {
  readonly value: Value;
  readonly files: IncomingFile[];
}

const PARTS: readonly string[] = ['value', 'files', 'onProgress'];

/** @internal */
export function checkSentFiles(given: unknown, what: string): SentFiles<unknown> {
  const sent = Object(given) as SentFiles<unknown>;
  if (sent.files === undefined || Object.keys(sent).some((name) => !PARTS.includes(name)))
    throw misuse(`${what} must be { value, files }, with at most onProgress beside them`);
  if (sent.onProgress !== undefined && typeof sent.onProgress !== 'function') throw misuse('onProgress is a function');
  checkFiles(sent.files);
  return sent;
}

/** The same files, which tell `report` at the end of each tick in which they got further than any attempt before. */
function metered(files: readonly FileContent[], report: (progress: Progress) => void): FileContent[] {
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let bytes = 0;
  let due = false;
  const tell = (): void => {
    due = false;
    report({ bytes, total });
  };
  return files.map((file) => {
    let furthest = 0;
    const onSent = (offset: number): void => {
      if (offset <= furthest) return;
      bytes += offset - furthest;
      furthest = offset;
      if (!due) clock.atTickEnd(tell, undefined);
      due = true;
    };
    return { ...file, onSent };
  });
}

/** @internal `onError` is told what `onProgress` throws. */
export function outgoingWithFiles<K extends Kind>(
  kind: K,
  action: string,
  { value, files, onProgress }: SentFiles<unknown>,
  codec: Encoder,
  onError: (error: unknown) => void,
): Outgoing<K, false> {
  const payload = encodeValue(codec, value, null, 'value');
  const contents =
    onProgress === undefined
      ? [...files]
      : metered(files, (progress) => void (async () => onProgress(progress))().catch(onError));
  return new Outgoing(kind, action, measureAction(action), payload, contents, false);
}

/** @internal */
export const receivedFiles = (incoming: Incoming, value: unknown): ReceivedFiles<unknown> => ({
  value,
  files: incoming.files(),
});
