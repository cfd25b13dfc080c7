type Leaf = string | number | boolean | bigint | null | undefined | Date | RegExp | ArrayBuffer | ArrayBufferView;

type Method = (...parameters: never[]) => unknown;

/** Told by their members, so that neither Node's types nor the DOM's are needed. */
type Refused =
  | symbol
  | Method
  | (abstract new (
      ...parameters: never[]
    ) => unknown)
  | PromiseLike<unknown>
  | AsyncIterable<unknown>
  | { readonly [Symbol.toStringTag]: 'WeakRef' | 'SharedArrayBuffer' }
  | { has(key: never): boolean; delete(key: never): unknown }
  | { next(): IteratorResult<unknown> }
  | { arrayBuffer(): unknown }
  | { getReader(): unknown }
  | { getWriter(): unknown }
  | { write(chunk: never): unknown; end(): unknown };

/** How deep types are followed, since they may be recursive. */
type MaxDepth = 8;

/**
 * The types within `T` that can never be sent, or `never` if it has none. A type cannot tell a method of a class, which
 * is left behind, from a property that holds a function, so only sending finds those.
 */
export type Unsendable<T, Depth extends unknown[] = []> = 0 extends 1 & T
  ? never
  : Depth['length'] extends MaxDepth
    ? never
    : // biome-ignore lint/suspicious/noConfusingVoidType: a method may return nothing
      T extends Leaf | void | Error | { toJSON(): unknown }
      ? never
      : T extends ReadonlyMap<infer Key, infer Value>
        ? T extends { append(name: never, value: never): unknown }
          ? T // URLSearchParams has all the members of a ReadonlyMap.
          : Unsendable<Key | Value, [...Depth, 0]>
        : T extends ReadonlySet<infer Element> | readonly (infer Element)[]
          ? Unsendable<Element, [...Depth, 0]>
          : T extends Refused
            ? T
            : T extends object
              ? { [Key in keyof T]-?: Unsendable<Exclude<T[Key], Method>, [...Depth, 0]> }[Exclude<keyof T, symbol>]
              : never;
