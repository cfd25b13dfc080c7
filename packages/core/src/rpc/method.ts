import { misuse, show } from '../errors.js';
import { checkLimit } from '../limits.js';
import { checkOptionNames } from '../option-names.js';
import { brand } from '../support/brand.js';
import { type Codec, checkCodec, msgpackCodec } from '../values/codec.js';
import { DEFAULT_MAX_ITEM_SIZE } from './item-format.js';
import { checkSchema, type Schema } from './schema.js';

export type MethodKind = 'unary' | 'serverStream' | 'clientStream' | 'duplex';

/** For each code, the schema of its details, or null if it has none. */
export type ErrorSchemas = Readonly<Record<string, Schema | null>>;

export interface MethodOptions<Input, Output, Checked = Input, Made = Output, Errors = ErrorSchemas> {
  /** Checks the input, or each of its items, on the server. The implementation gets what the schema returns. */
  readonly schema?: Schema<Input, Checked> | undefined;
  /** Checks the result, or each item, on the server. The caller gets what the schema returns, and nothing else. */
  readonly output?: Schema<Made, Output> | undefined;
  /** The codes of the `RemoteError`s that it throws, each with the schema of its details or with null. */
  readonly errors?: Errors | undefined;
  /** MessagePack by default. */
  readonly inputCodec?: Codec<Input> | undefined;
  /** MessagePack by default. */
  readonly outputCodec?: Codec<Output> | undefined;
  /** Lets a pool repeat a unary call that may already have run. */
  readonly idempotent?: boolean | undefined;
  /** The most bytes that one streamed item may take. 4 MiB by default. */
  readonly maxItemSize?: number | undefined;
}

const OPTIONS = ['schema', 'output', 'errors', 'inputCodec', 'outputCodec', 'idempotent', 'maxItemSize'];

export type TakesFiles = { readonly takesFiles: true };
export type ReturnsFiles = { readonly returnsFiles: true };
export type OwnCodec = { readonly ownCodec: true };

function checkErrors(errors: ErrorSchemas): ReadonlyMap<string, Schema | null | undefined> {
  if (typeof errors !== 'object' || errors === null || Symbol.iterator in errors || '~standard' in errors)
    throw misuse(`errors holds a schema or null for each code, as in { NOT_FOUND: null }, and is not ${show(errors)}`);
  const check = (code: string): Schema | null | undefined =>
    errors[code] && checkSchema(errors[code], `errors.${code}`);
  return new Map(Object.keys(errors).map((code) => [code, check(code)]));
}

/** One method of a contract. Callers give `Input` and get `Output`; the implementation gets `Checked`. */
export class Method<
  Kind extends MethodKind = MethodKind,
  Input = unknown,
  Output = unknown,
  Checked = Input,
  Traits = unknown,
> {
  /** Exists only for the compiler. */
  declare readonly types?: {
    readonly input: Input;
    readonly output: Output;
    readonly checked: Checked;
    readonly traits: Traits;
  };
  /** Exists only for the compiler, which refuses it in a contract if the method's types cannot be sent. */
  declare readonly sendable?: Record<never, never>;
  readonly kind: Kind;
  /** @internal */
  readonly schema: Schema | undefined;
  /** @internal */
  readonly output: Schema | undefined;
  /** @internal Null for a code with no details, and undefined for one whose details are not checked. */
  readonly errors: ReadonlyMap<string, Schema | null | undefined>;
  /** @internal */
  readonly inputCodec: Codec;
  /** @internal */
  readonly outputCodec: Codec;
  /** @internal */
  readonly idempotent: boolean;
  /** @internal */
  readonly maxItemSize: number;
  /** @internal */
  readonly filesIn: boolean = false;
  /** @internal */
  readonly filesOut: boolean = false;

  private constructor(kind: Kind, options: MethodOptions<unknown, unknown> = {}) {
    if (options !== null && '~standard' in Object(options))
      throw misuse(`A schema is an option: Method.${kind}({ schema })`);
    checkOptionNames(options, OPTIONS, `Method.${kind}`);
    this.kind = kind;
    this.schema = checkSchema(options.schema, 'schema');
    this.output = checkSchema(options.output, 'output');
    this.errors = checkErrors(options.errors ?? {});
    this.inputCodec = checkCodec(options.inputCodec ?? msgpackCodec, 'inputCodec', 'encode', 'decode');
    this.outputCodec = checkCodec(options.outputCodec ?? msgpackCodec, 'outputCodec', 'encode', 'decode');
    this.idempotent = options.idempotent ?? false;
    this.maxItemSize = checkLimit('maxItemSize', options.maxItemSize ?? DEFAULT_MAX_ITEM_SIZE);
  }

  /** One value in, one value out. */
  static readonly unary: MethodMaker<'unary'> = Method.maker('unary');
  /** One value in, items out. */
  static readonly serverStream: MethodMaker<'serverStream'> = Method.maker('serverStream');
  /** Items in, one value out. */
  static readonly clientStream: MethodMaker<'clientStream'> = Method.maker('clientStream');
  /** Items in and items out, at the same time. */
  static readonly duplex: MethodMaker<'duplex'> = Method.maker('duplex');

  /** @internal */
  get takesItems(): boolean {
    return this.kind === 'clientStream' || this.kind === 'duplex';
  }

  /** @internal */
  get givesItems(): boolean {
    return this.kind === 'serverStream' || this.kind === 'duplex';
  }

  /** States the type of the output, where that of the input is inferred from a schema. */
  returns<Value>(): Method<Kind, Input, Value, Checked, Omit<Traits, 'made'>> {
    return this as never;
  }

  /** The same method with `{ value, files }` as its input. */
  takesFiles(this: Method<'unary' | 'serverStream'>): Method<Kind, Input, Output, Checked, Traits & TakesFiles> {
    if (this.takesItems) throw misuse(`Files go beside one value, but a ${this.kind} method takes items`);
    return Object.assign(new Method(this.kind), this, { filesIn: true }) as never;
  }

  /** The same method with `{ value, files }` as its result. */
  returnsFiles(this: Method<'unary' | 'clientStream'>): Method<Kind, Input, Output, Checked, Traits & ReturnsFiles> {
    if (this.givesItems) throw misuse(`Files go beside one value, but a ${this.kind} method returns items`);
    return Object.assign(new Method(this.kind), this, { filesOut: true }) as never;
  }

  private static maker<Kind extends MethodKind>(kind: Kind): MethodMaker<Kind> {
    return ((options?: MethodOptions<unknown, unknown>) => new Method(kind, options)) as MethodMaker<Kind>;
  }
}

brand(Method, 'Method');

type Made<Kind extends MethodKind, Input, Output, Checked, Result, Errors, More> = Method<
  Kind,
  NoInfer<Input>,
  NoInfer<Output>,
  NoInfer<Checked>,
  { readonly made: NoInfer<Result>; readonly errors: NoInfer<Errors> } & More
>;

interface MethodMaker<Kind extends MethodKind> {
  <Input = void, Output = void, Checked = Input, Result = Output, Errors extends ErrorSchemas = ErrorSchemas>(
    options: MethodOptions<Input, Output, Checked, Result, Errors> &
      ({ readonly inputCodec: object } | { readonly outputCodec: object }),
  ): Made<Kind, Input, Output, Checked, Result, Errors, OwnCodec>;
  <Input = void, Output = void, Checked = Input, Result = Output, Errors extends ErrorSchemas = ErrorSchemas>(
    options?: MethodOptions<Input, Output, Checked, Result, Errors>,
  ): Made<Kind, Input, Output, Checked, Result, Errors, unknown>;
}
