import { describe } from '../errors.js';
import { type CallInfo, type Codec, Draft, type Request, type Sender } from '../index.js';
import { ChunkBuffer } from '../support/chunk-buffer.js';
import { type BodyKind, untypedBody } from './body-kind.js';
import { BodyReader } from './body-reader.js';
import { declaredSize, type HttpRequest } from './client.js';
import { badRequest, busy, tooLarge } from './http-error.js';
import { InexactNumber, parseJson, refuseRounded } from './json.js';
import type { Settings } from './options.js';
import { takeParsed, type WholeBody, wasRead } from './parsed-body.js';
import { type Claim, type Room, SMALL_SIZE } from './room.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** The body of a request, on its way to the upstream. */
export interface RequestBody {
  /** Resolves once the call can begin. */
  arrive(): Promise<void> | void;
  /** The call's input, as interceptors see it. Taken once. */
  takeInput(): unknown;
  /** Sends the call as the interceptors have left it. They may repeat it. */
  send(upstream: Sender, call: CallInfo): Request;
  /** The call has been answered, or has failed. It may be said twice. */
  release(): void;
}

/** A JSON body, or none. It is held in memory until the upstream has answered. */
export class JsonBody implements RequestBody {
  private whole: WholeBody | null = null;
  private claim: Claim | null = null;

  constructor(
    private readonly request: HttpRequest,
    private readonly kind: BodyKind,
    private readonly settings: Settings,
    private readonly memory: Room,
  ) {}

  arrive(): Promise<void> | void {
    const { request, kind, settings } = this;
    const declared = declaredSize(request) ?? 0;
    if (kind === 'untyped' && (declared > 0 || request.readableDidRead)) throw untypedBody();
    if (wasRead(request)) this.whole = takeParsed(request, kind, settings.maxParsedSize);
    else if (declared > settings.maxBodySize) throw tooLarge(settings.maxBodySize);
    else return this.collect();
  }

  takeInput(): unknown {
    const whole = this.whole as WholeBody;
    this.whole = null;
    try {
      if (Buffer.isBuffer(whole)) return whole.length === 0 ? undefined : parseJson(utf8.decode(whole));
      refuseRounded(whole.parsed);
      return whole.parsed;
    } catch (cause) {
      throw badRequest(`The body ${cause instanceof InexactNumber ? '' : 'is not JSON: '}${describe(cause)}`);
    }
  }

  send(upstream: Sender, { action, input, options: { codec: given, ...options } }: CallInfo): Request {
    const draft = Draft.for(action);
    const codec = (given ?? this.settings.codec) as Codec;
    return upstream.send((input === undefined ? draft : withValue(draft, codec, input))(), options);
  }

  release(): void {
    if (this.claim !== null) this.memory.release(this.claim);
  }

  private collect(): Promise<void> {
    const { maxBodySize, maxBufferedBytes, stallTimeout } = this.settings;
    const chunks = new ChunkBuffer();
    return new Promise((resolve, reject) => {
      const reader: BodyReader = new BodyReader(this.request, stallTimeout, {
        write: (chunk, size) => {
          if (this.kind === 'untyped') throw untypedBody();
          if (size > maxBodySize) throw tooLarge(maxBodySize);
          if (size > SMALL_SIZE && !this.memory.resize(reader.claim, size))
            throw busy(`maxBufferedBytes, ${maxBufferedBytes}`);
          chunks.push(chunk);
          return true;
        },
        end: () => {
          const all = chunks.takeAll();
          this.whole = all.length === 1 ? all[0] : Buffer.concat(all);
          resolve();
        },
        fail: (error) => {
          chunks.takeAll();
          this.release();
          reject(error);
        },
      });
      this.claim = reader.claim;
      reader.resume();
    });
  }
}

function withValue(draft: Draft, codec: Codec, value: unknown): Draft {
  try {
    return draft.codec(codec, value);
  } catch (error) {
    throw badRequest(`The body cannot be passed on: ${describe((error as Error).cause ?? error)}`);
  }
}
