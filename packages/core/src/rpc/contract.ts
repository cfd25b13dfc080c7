import { misuse } from '../errors.js';
import { hasParameters } from '../support/pattern.js';
import type { Unsendable } from '../values/index.js';
import type { DetailsOf } from './declared-errors.js';
import { Method, type MethodKind, type OwnCodec } from './method.js';

/** The types of a method that travel as MessagePack. */
type Packed<M> =
  M extends Method<MethodKind, infer Input, infer Output, unknown, infer Traits>
    ? (Traits extends OwnCodec ? [] : [Input, Output]) | [DetailsOf<M>[keyof DetailsOf<M>]]
    : never;

type Verdict<M> = [Unsendable<Packed<M>>] extends [never]
  ? object
  : 'This method has a type that cannot be sent, such as a promise or a stream: see Unsendable<T>, or give it a codec';

/** `Partial` leaves a text as it is, and lets a verdict pass that a type parameter keeps open. */
type AllSendable<M> = { readonly [Key in keyof M]: { readonly sendable?: Partial<Verdict<M[Key]>> } };

export type Methods = Readonly<Record<string, Method>>;

/** What a server and its clients agree on. */
export interface Contract<M extends Methods = Methods> {
  readonly name: string;
  readonly methods: M;
}

/** Describes a service. Each method is served as the action `<name>/<method>`. */
export function defineService<M extends Methods>(name: string, methods: M & NoInfer<AllSendable<M>>): Contract<M> {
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
