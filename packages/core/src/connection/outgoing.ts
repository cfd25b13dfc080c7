import { EMPTY, MAX_BODY_SIZE, MAX_NAME_SIZE, NO_FILES } from '@sockety/protocol-spec';
import { misuse, type SocketyError } from '../errors.js';
import type { FileTransfer } from '../platform.js';
import { type Body, closeBodies, type FileContent, type Source } from '../session/send/content.js';
import { brand } from '../support/brand.js';
import { isBytes } from '../values/codec.js';
import type { Packed } from '../values/index.js';
import { OutgoingFile } from './outgoing-file.js';

/** A payload as it is given: bytes, text, or a `FileTransfer` to stream it from. */
export type Data = Uint8Array | string | FileTransfer;

export type Kind = 'message' | 'response';

const copyOf = (body: Body): Body => (typeof body === 'function' ? body : Buffer.from(body));

/** A message or response, ready to be sent any number of times. Make one by calling a draft. */
export class Outgoing<K extends Kind = 'message', HasStream extends boolean = boolean> {
  readonly kind: K;
  /** Empty in a response. */
  readonly action: string;
  readonly hasStream: HasStream;
  /** @internal */
  readonly actionSize: number;
  /** @internal */
  readonly payload: Body;
  /** @internal */
  readonly payloadSize: number;
  /** @internal */
  readonly files: readonly FileContent[];
  /** @internal In place of `payload`: a value, whose form depends on who reads it. */
  readonly value: Packed | null;
  /** @internal The source of the stream, unless the program is to write that. */
  readonly stream: Source | null;
  private readonly payloadRepeatable: boolean;

  /** @internal */
  constructor(
    kind: K,
    action: string,
    actionSize: number,
    data: Uint8Array | Packed | Omit<FileContent, 'name'>,
    files: readonly FileContent[],
    hasStream: HasStream,
    stream: Source | null = null,
  ) {
    this.kind = kind;
    this.action = action;
    this.actionSize = actionSize;
    this.files = files;
    this.hasStream = hasStream;
    this.stream = stream;
    const isBytes = ArrayBuffer.isView(data);
    const value = isBytes || 'body' in data ? null : data;
    const file = isBytes || value !== null ? null : (data as FileContent);
    this.value = value;
    this.payload = isBytes ? data : (file?.body ?? EMPTY);
    this.payloadSize = isBytes ? data.length : data.size;
    this.payloadRepeatable = file?.repeatable ?? true;
  }

  /** @internal It will not be sent after all. */
  close(error: SocketyError): void {
    closeBodies(this, error);
  }

  /** @internal The same, with bytes of its own. */
  copy(): Outgoing<K, HasStream> {
    const data = this.value ?? {
      body: copyOf(this.payload),
      size: this.payloadSize,
      repeatable: this.payloadRepeatable,
    };
    const files = this.files.map((file) => ({ ...file, body: copyOf(file.body) }));
    return new Outgoing(this.kind, this.action, this.actionSize, data, files, this.hasStream);
  }

  /** Whether sending it again sends the same: not so with a stream, or a part from `FileTransfer.stream`. */
  get repeatable(): boolean {
    return !this.hasStream && this.payloadRepeatable && this.files.every((file) => file.repeatable);
  }
}

const OUTGOING = brand(Outgoing, 'Outgoing');

/** Quicker than `instanceof`, which has a method to call. */
const isOutgoing = (value: unknown): value is Outgoing<Kind> =>
  (value as Record<symbol, unknown> | null)?.[OUTGOING] === true;

let lastAction = '';
let lastActionSize = 0;

/** @internal Calls repeat their action, and measuring one is a call into the runtime. */
export function measureAction(action: string): number {
  if (action === lastAction) return lastActionSize;
  if (typeof action !== 'string') throw misuse(`An action is a string, not ${typeof action}`);
  const size = Buffer.byteLength(action);
  if (size > MAX_NAME_SIZE) throw misuse(`An action may take ${MAX_NAME_SIZE} bytes; this one takes ${size}`);
  lastAction = action;
  lastActionSize = size;
  return size;
}

/** @internal */
export function checkData(data: unknown): Uint8Array | OutgoingFile {
  if (isBytes(data)) return data;
  if (data instanceof OutgoingFile) return data;
  if (typeof data === 'string') return Buffer.from(data);
  throw misuse(
    'data must be a Buffer, a Uint8Array or a string; to send other values, use a draft with .msgpack() or .json()',
  );
}

/** @internal */
export function checkFiles(files: unknown): readonly FileContent[] {
  if (!Array.isArray(files) || !files.every((file) => file instanceof OutgoingFile)) {
    throw misuse('files must be an array of FileTransfer; note that FileTransfer.fs() has to be awaited');
  }
  if (files.reduce((total, file) => total + file.size, 0) > MAX_BODY_SIZE)
    throw misuse('The files add up to over 256 TiB');
  return files.length === 0 ? NO_FILES : [...files];
}

/** @internal */
export function checkMessage(outgoing: unknown): Outgoing {
  if (isOutgoing(outgoing) && outgoing.kind === 'message') return outgoing as Outgoing;
  throw notAMessage(outgoing);
}

function notAMessage(given: unknown): Error {
  if (typeof given === 'function') return uncalledDraft();
  if (given instanceof Outgoing)
    return misuse('A ResponseDraft is for message.respond(); to send, use Draft.for(action)');
  return misuse("Make the message with a draft, as in Draft.for('ping')()");
}

/** @internal */
export function checkOneWay(outgoing: unknown): Outgoing {
  const content = checkMessage(outgoing);
  if (content.hasStream) throw misuse('pass() gives no stream to write to: use send() for a draft with .stream()');
  return content;
}

/** @internal */
export function checkResponse(response: unknown, hasStream: boolean): Outgoing<Kind> {
  if (!isOutgoing(response) || response.kind !== 'response') return fromParts(response, hasStream);
  if (hasStream && !response.hasStream)
    throw misuse('A draft says by itself whether it has a stream: build it with .stream()');
  return response;
}

function fromParts(response: unknown, hasStream: boolean): Outgoing<Kind> {
  if (response instanceof Outgoing) throw misuse('Draft.for() makes messages; to respond, use new ResponseDraft()');
  if (typeof response === 'function') throw uncalledDraft();
  if (
    typeof response !== 'object' ||
    response === null ||
    Symbol.iterator in response ||
    'then' in response ||
    Object.keys(response).some(isUnknownPart)
  ) {
    throw misuse('respond() takes { data, files } or a called ResponseDraft');
  }
  const { data = EMPTY, files = NO_FILES } = response as { data?: unknown; files?: unknown };
  return new Outgoing('response', '', 0, checkData(data), checkFiles(files), hasStream);
}

const isUnknownPart = (name: string): boolean => name !== 'data' && name !== 'files';

function uncalledDraft(): Error {
  return misuse('A draft has to be called to make a message: draft(), or draft({ data, files })');
}
