// Tells what an object is, in whichever realm it was made.
import { markOf } from '../support/brand.js';
import { Refusal } from './refusal.js';

export const enum Kind {
  Properties,
  Json,
  Array,
  Map,
  Set,
  Date,
  RegExp,
  Error,
  Binary,
}

type Members = Record<PropertyKey, unknown>;

const BUILT_INS = [
  [Date, Kind.Date],
  [Map, Kind.Map],
  [Set, Kind.Set],
  [Error, Kind.Error],
  [RegExp, Kind.RegExp],
  [ArrayBuffer, Kind.Binary],
] as const;

const BOXES = ['String', 'Number', 'Boolean', 'BigInt', 'Symbol'];
const FILE_TO_SEND = markOf('OutgoingFile');

const ordinaryPrototypes = new WeakSet<object>();

/** Whether another instance of its class was sent as its own properties, which spares most of `kindOf`. */
export function isOfOrdinaryClass(value: object): boolean {
  return ordinaryPrototypes.has(Object.getPrototypeOf(value)) && (value as Members).toJSON === undefined;
}

/** How the object is sent. Throws a `Refusal` if some of its data would be lost. */
export function kindOf(value: object, useToJson: boolean): Kind {
  if (Object.getPrototypeOf(value) === Date.prototype) return withoutExtras(value, Kind.Date, 0);
  if (ArrayBuffer.isView(value)) return Kind.Binary;
  if (Array.isArray(value)) return withoutExtras(value, Kind.Array, value.length);

  const tag = tagOf(value);
  const kind = BUILT_INS.find(([type]) => tag === type.name || value instanceof type)?.[1];
  const { toJSON } = value as Members;
  if (useToJson && typeof toJSON === 'function' && !(kind === Kind.Date && toJSON === builtInPrototype(value).toJSON))
    return Kind.Json;
  if (kind === undefined) {
    if (FILE_TO_SEND in value) throw new Refusal('it is a FileTransfer, which is sent beside a value and not in it');
    if (hidesData(value as Members, tag)) throw new Refusal(`it is ${nameOf(value)}`);
    const prototype: object | null = Object.getPrototypeOf(value);
    if (prototype !== null) ordinaryPrototypes.add(prototype);
    return Kind.Properties;
  }
  if (kind === Kind.Map && Object.getPrototypeOf(value) !== builtInPrototype(value))
    throw new Refusal(`it is ${nameOf(value)}, a subclass of Map`);
  return kind === Kind.Error ? kind : withoutExtras(value, kind, 0);
}

export function tagOf(value: object): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

function withoutExtras(value: object, kind: Kind, elements: number): Kind {
  // Indexes come first among the keys.
  const last = Object.keys(value).at(-1);
  if (last === undefined || (/^\d+$/.test(last) && Number(last) < elements)) return kind;
  throw new Refusal(`${nameOf(value)} is sent without properties of its own`).at(value, last);
}

/** Whether the object's own properties are not what it stands for. */
function hidesData(value: Members, tag: string): boolean {
  const isStream = typeof value.pipe === 'function' && typeof value.on === 'function';
  if (isStream || value instanceof Promise || tag === 'Promise' || BOXES.includes(tag)) return true;
  if (Symbol.asyncIterator in value || typeof value.arrayBuffer === 'function') return true;
  if (Object.keys(value).length > 0) return false;
  if (tag !== 'Object' || Symbol.iterator in value) return true;
  return prototypesOf(value).some(
    (prototype) =>
      Object.values(Object.getOwnPropertyDescriptors(prototype)).some(({ get }) => get !== undefined) ||
      // Only a class's source tells that it has private fields.
      String(prototype.constructor).includes('this.#'),
  );
}

/** From the nearest, without the `Object.prototype` that ends the chain. */
function prototypesOf(value: object): Members[] {
  const chain: Members[] = [];
  for (let next = Object.getPrototypeOf(value); next !== null; next = Object.getPrototypeOf(next)) chain.push(next);
  return chain.slice(0, -1);
}

function builtInPrototype(value: object): Members {
  return prototypesOf(value).at(-1) ?? {};
}

export function nameOf(value: object): string {
  const className: unknown = value.constructor?.name;
  const name = typeof className === 'string' && className !== '' && className !== 'Object' ? className : tagOf(value);
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
}
