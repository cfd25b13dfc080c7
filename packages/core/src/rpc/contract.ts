import { misuse } from '../errors.js';
import { checkLimit } from '../limits.js';
import { checkOptionNames } from '../option-names.js';
import { brand } from '../support/brand.js';
import { hasParameters } from '../support/pattern.js';
import { type Codec, checkCodec, msgpackCodec } from '../values/codec.js';
import { DEFAULT_MAX_ITEM_SIZE } from './item-format.js';
import type { Schema } from './schema.js';

export type MethodKind = 'unary' | 'serverStream' | 'clientStream' | 'duplex';

export interface MethodOptions<Input, Output, Checked = Input> {
  /** Checks the input, or each of its items, on the server. The implementation gets what the schema returns. */
  readonly schema?: Schema<Input, Checked>;
  /** MessagePack by default. */
  readonly inputCodec?: Codec<Input>;
  /** MessagePack by default. */
  readonly outputCodec?: Codec<Output>;
  /** Lets a pool repeat a unary call that may already have run. */
  readonly idempotent?: boolean;
  /** The most bytes that one streamed item may take. 4 MiB by default. */
  readonly maxItemSize?: number;
}

/** One method of a contract. Callers give `Input`; the implementation gets `Checked`, and gives `Output`. */
export class Method<Kind extends MethodKind = MethodKind, Input = unknown, Output = unknown, Checked = Input> {
  /** Exists only for the compiler. */
  declare readonly types?: { readonly input: Input; readonly output: Output; readonly checked: Checked };
  readonly kind: Kind;
  /** @internal */
  readonly schema: Schema | undefined;
  /** @internal */
  readonly inputCodec: Codec;
  /** @internal */
  readonly outputCodec: Codec;
  /** @internal */
  readonly idempotent: boolean;
  /** @internal */
  readonly maxItemSize: number;

  private constructor(kind: Kind, options: MethodOptions<Input, Output, Checked> = {}) {
    if (options.schema !== undefined && typeof options.schema?.['~standard']?.validate !== 'function')
      throw misuse("A method's schema must follow Standard Schema, as those of zod and valibot do");
    if ('~standard' in options) throw misuse(`A schema is an option: Method.${kind}({ schema })`);
    checkOptionNames(options, ['schema', 'inputCodec', 'outputCodec', 'idempotent', 'maxItemSize'], `Method.${kind}`);
    this.kind = kind;
    this.schema = options.schema;
    this.inputCodec = checkCodec(options.inputCodec ?? msgpackCodec, 'inputCodec', 'encode', 'decode');
    this.outputCodec = checkCodec(options.outputCodec ?? msgpackCodec, 'outputCodec', 'encode', 'decode');
    this.idempotent = options.idempotent ?? false;
    this.maxItemSize = checkLimit('maxItemSize', options.maxItemSize ?? DEFAULT_MAX_ITEM_SIZE);
  }

  /** One value in, one value out. */
  static readonly unary: MethodMaker<'unary'> = (options) => new Method('unary', options);
  /** One value in, items out. */
  static readonly serverStream: MethodMaker<'serverStream'> = (options) => new Method('serverStream', options);
  /** Items in, one value out. */
  static readonly clientStream: MethodMaker<'clientStream'> = (options) => new Method('clientStream', options);
  /** Items in and items out, at the same time. */
  static readonly duplex: MethodMaker<'duplex'> = (options) => new Method('duplex', options);

  /** States the type of the output, where that of the input is inferred from a schema. */
  returns<Value>(): Method<Kind, Input, Value, Checked> {
    return this as Method as Method<Kind, Input, Value, Checked>;
  }
}

brand(Method, 'Method');

type MethodMaker<Kind extends MethodKind> = <Input = void, Output = void, Checked = Input>(
  options?: MethodOptions<Input, Output, Checked>,
) => Method<Kind, NoInfer<Input>, NoInfer<Output>, NoInfer<Checked>>;

export type Methods = Readonly<Record<string, Method>>;

/** What a server and its clients agree on. */
export interface Contract<M extends Methods = Methods> {
  readonly name: string;
  readonly methods: M;
}

/** Describes a service. Each method is served as the action `<name>/<method>`. */
export function defineService<M extends Methods>(name: string, methods: M): Contract<M> {
  if (typeof name !== 'string' || name === '' || typeof methods !== 'object' || methods === null)
    throw misuse('defineService() takes a name and an object of methods');
  for (const [key, method] of Object.entries(methods)) {
    if (!(method instanceof Method)) throw misuse(`${name}/${key} must be made by a call such as Method.unary()`);
    if (hasParameters(`${name}/${key}`)) throw misuse(`${name}/${key} cannot hold a parameter: put it in the input`);
    if (key === 'then') throw misuse('A method named "then" would make its client look like a promise');
  }
  return Object.freeze({ name, methods: Object.freeze({ ...methods }) });
}

/** @internal Each method with its key and its action. */
export function methodsOf(contract: Contract): { key: string; action: string; method: Method }[] {
  if (typeof contract?.methods !== 'object') throw misuse('The first argument is a contract, made by defineService()');
  return Object.entries(contract.methods).map(([key, method]) => ({ key, action: `${contract.name}/${key}`, method }));
}
