import { EMPTY, NO_FILES } from '@sockety/protocol-spec';
import { misuse, quote } from '../errors.js';
import type { FileTransfer } from '../platform.js';
import type { FileContent } from '../session/send/content.js';
import { type Codec, checkCodec, encodeWith, jsonCodec, msgpackCodec } from '../values/codec.js';
import type { Packed } from '../values/index.js';
import { checkData, checkFiles, type Data, type Kind, measureAction, Outgoing } from './outgoing.js';
import type { OutgoingFile } from './outgoing-file.js';

type None = Record<never, never>;
type Flat<Input> = { [Name in keyof Input]: Input[Name] };
type With<Input, Name extends string, Value> = Flat<Omit<Input, Name> & Record<Name, Value>>;
type Without<Input, Name extends string> = Flat<Omit<Input, Name>>;
type Encoder<Value> = Pick<Codec<Value>, 'encode'> & Partial<Codec<Value>>;

/**
 * An immutable description of a message or response. Call it with the parts that it leaves open.
 * A builder method that is given a value fixes that part, which is then encoded once.
 */
export interface DraftOf<K extends Kind, Input, HasStream extends boolean> {
  (...input: keyof Input extends never ? [] : [input: Input]): Outgoing<K, HasStream>;
  /** A payload of bytes or text. Bytes are not copied, so leave them unchanged until they are sent. */
  data(): DraftOf<K, With<Input, 'data', Data>, HasStream>;
  data(data: Data): DraftOf<K, Without<Input, 'data'>, HasStream>;
  /** A payload in MessagePack. */
  msgpack<Value = unknown>(): DraftOf<K, With<Input, 'data', Value>, HasStream>;
  msgpack<Value>(value: Value): DraftOf<K, Without<Input, 'data'>, HasStream>;
  /** A payload in JSON. */
  json<Value = unknown>(): DraftOf<K, With<Input, 'data', Value>, HasStream>;
  json<Value>(value: Value): DraftOf<K, Without<Input, 'data'>, HasStream>;
  /** A payload in a format of your own. */
  codec<Value>(codec: Encoder<Value>): DraftOf<K, With<Input, 'data', Value>, HasStream>;
  codec<Value>(codec: Encoder<Value>, value: Value): DraftOf<K, Without<Input, 'data'>, HasStream>;
  files(): DraftOf<K, With<Input, 'files', readonly FileTransfer[]>, HasStream>;
  files(files: readonly FileTransfer[]): DraftOf<K, Without<Input, 'files'>, HasStream>;
  /** Adds a stream, to be written after sending. */
  stream(): DraftOf<K, Input, true>;
}

export type Draft<Input = None, HasStream extends boolean = false> = DraftOf<'message', Input, HasStream>;
export type ResponseDraft<Input = None, HasStream extends boolean = false> = DraftOf<'response', Input, HasStream>;

type Payload = Uint8Array | Packed | OutgoingFile;
type Encode = (value: unknown) => Payload;

interface Plan {
  readonly kind: Kind;
  readonly action: string;
  readonly actionSize: number;
  /** Fixed, or how to encode what each call gives. */
  readonly data: Payload | Encode;
  /** Null if each call gives them. */
  readonly files: readonly FileContent[] | null;
  readonly hasStream: boolean;
}

interface Input {
  readonly data?: unknown;
  readonly files?: unknown;
}

function checkInput(input: Input): void {
  if (typeof input !== 'object') throw misuse('A draft takes an object: draft({ data })');
  for (const name in input) {
    if (name !== 'data' && name !== 'files')
      throw misuse(`A draft takes { data, files }, and no ${quote(name)}: options go to send()`);
  }
}

function make({ kind, action, actionSize, data, files, hasStream }: Plan, input: Input | undefined): Outgoing<Kind> {
  if (input !== undefined) checkInput(input);
  const given = input?.data;
  if (typeof data === 'function') {
    if (given === undefined && !Object.hasOwn(input ?? EMPTY, 'data'))
      throw misuse('This draft needs data: draft({ data })');
  } else if (given !== undefined)
    throw misuse('This draft takes no data: build it with .data(), .msgpack() or .json()');
  if ((files === null) !== (input?.files !== undefined)) {
    throw misuse(
      files === null ? 'This draft needs files: draft({ files })' : 'This draft takes no files: build it with .files()',
    );
  }
  const payload = typeof data === 'function' ? data(given) : data;
  return new Outgoing(kind, action, actionSize, payload, files ?? checkFiles(input?.files), hasStream);
}

function createDraft(plan: Plan): unknown {
  const withData = (encode: Encode, fixed: unknown[]): unknown =>
    createDraft({ ...plan, data: fixed.length > 0 ? encode(fixed[0]) : encode });
  const withCodec = (codec: Encoder<unknown>, ...fixed: unknown[]): unknown => {
    checkCodec(codec, '.codec()', 'encode');
    return withData((value) => encodeWith(codec, value, null, 'data'), fixed);
  };
  return Object.assign((input?: Input) => make(plan, input), {
    data: (...fixed: unknown[]) => withData(checkData, fixed),
    msgpack: (...fixed: unknown[]) => withCodec(msgpackCodec, ...fixed),
    json: (...fixed: unknown[]) => withCodec(jsonCodec, ...fixed),
    codec: withCodec,
    files: (...fixed: unknown[]) => createDraft({ ...plan, files: fixed.length > 0 ? checkFiles(fixed[0]) : null }),
    stream: (source?: unknown) => {
      if (source !== undefined) throw misuse('.stream() takes no source: pipe it to request.stream after sending');
      return createDraft({ ...plan, hasStream: true });
    },
  });
}

function emptyDraft(kind: Kind, action: string): unknown {
  return createDraft({
    kind,
    action,
    actionSize: measureAction(action),
    data: EMPTY,
    files: NO_FILES,
    hasStream: false,
  });
}

/** Where a message begins: `Draft.for('greet').msgpack<string>()`. */
export const Draft = {
  for: (action: string): Draft => emptyDraft('message', action) as Draft,
};

/** Where a response begins: `new ResponseDraft().msgpack<string>()`. */
export const ResponseDraft = function ResponseDraft(): unknown {
  return emptyDraft('response', '');
} as unknown as new () => ResponseDraft;
