import { SocketyError } from '../errors.js';
import { FIRST_WIDE_SHAPE, LONE_SURROGATE, MAX_HEADER_SIZE, putSize, Token } from './format.js';
import { type Structure, standIn } from './stand-ins.js';

export const MAX_SHAPES = 512;
export const MAX_SHAPE_KEYS = 128;
/** A key's size is its bytes in UTF-8, plus `KEY_OVERHEAD`. */
export const MAX_SHAPE_SIZE = 4096;
export const MAX_TABLE_SIZE = 65_536;
const KEY_OVERHEAD = 8;

/** How often a shape must have been seen to take the last place of a table. The first places are free. */
const MOST_SIGHTINGS = 64;
const MAX_CANDIDATES = 512;
/** After that many different ones, keys are mostly data, and this many more are not even counted. */
const REST = 4 * MAX_CANDIDATES;
const NEVER = -(2 ** 30);
const MAX_SHARED_SIZE = 4 * MAX_TABLE_SIZE;

/** A list of keys, with what is costly to make from it. It says nothing of who uses it, so tables share it. */
export interface Shape {
  readonly keys: readonly string[];
  readonly size: number;
  /** msgpackr keeps the reader that it compiles here. */
  readonly structure: Structure;
  /** Each key as MessagePack. */
  readonly packedKeys: readonly Buffer[];
}

interface Entry {
  readonly keys: readonly string[];
  readonly number: number;
  /** Another entry with the same last key. */
  readonly next: Entry | undefined;
}

/** The shapes of one direction of a connection, or of one stream of items. It only grows. They count from 1. */
export class Shapes {
  /** The keys of each shape, in order. */
  readonly all: (readonly string[])[] = [];
  /** The table as msgpackr reads it, by number. */
  readonly structures: Structure[] = [standIn];
  private readonly shapes: Shape[] = [];
  private size = 0;
  private byLastKey: Map<string, Entry> | null = null;
  /** How often each shape that is not in the table was seen lately, by a hash of its keys. */
  private sightings: Map<number, number> | null = null;
  private rest = 0;

  /** From 0 to 1: how near the table is to a bound. */
  get fullness(): number {
    return Math.max(this.all.length / MAX_SHAPES, this.size / MAX_TABLE_SIZE);
  }

  get(number: number): Shape | undefined {
    return this.shapes[number - 1];
  }

  /** At the receiver: adds the shape that the sender announced. Throws `PROTOCOL_ERROR` if it may not be added. */
  learn(keys: readonly string[]): void {
    const fault = this.add(keys);
    if (fault !== null) throw new SocketyError('PROTOCOL_ERROR', `The peer announced a shape ${fault}`);
  }

  /** At the sender: the number of the shape, which may have been added just now, or 0 to send a map. */
  numberOf(keys: readonly string[]): number {
    if (keys.length === 0 || keys.length > MAX_SHAPE_KEYS) return 0;
    for (let entry = this.byLastKey?.get(keys[keys.length - 1]); entry !== undefined; entry = entry.next)
      if (sameKeys(entry.keys, keys)) return entry.number;
    return this.consider(keys);
  }

  /** The fuller the table, the more often a shape must recur, so keys that are really data cannot use it up. */
  private consider(keys: readonly string[]): number {
    if (this.all.length === MAX_SHAPES) return 0;
    if (this.rest > 0) {
      this.rest--;
      return 0;
    }
    const needed = 1 + Math.floor(this.fullness * MOST_SIGHTINGS);
    const hash = hashOf(keys);
    const seen = (this.sightings?.get(hash) ?? 0) + 1;
    if (seen >= needed && this.add(keys) === null) return this.indexNewest();
    this.sightings ??= new Map();
    if (this.sightings.set(hash, seen < needed ? seen : NEVER).size > MAX_CANDIDATES) {
      this.sightings = null;
      this.rest = REST;
    }
    return 0;
  }

  private indexNewest(): number {
    const number = this.all.length;
    const keys = this.all[number - 1];
    const last = keys[keys.length - 1];
    this.byLastKey ??= new Map();
    this.byLastKey.set(last, { keys, number, next: this.byLastKey.get(last) });
    return number;
  }

  /** Returns what forbids the shape, or null once it is added. */
  private add(keys: readonly string[]): string | null {
    if (this.all.length === MAX_SHAPES) return `past the limit of ${MAX_SHAPES} shapes`;
    if (keys.length === 0 || keys.length > MAX_SHAPE_KEYS) return `with no keys, or more than ${MAX_SHAPE_KEYS}`;
    const shape = share(keys, this.all.length + 1);
    if (typeof shape === 'string') return shape;
    if (this.size + shape.size > MAX_TABLE_SIZE) return `past the limit of ${MAX_TABLE_SIZE} bytes for all shapes`;
    this.size += shape.size;
    this.shapes.push(shape);
    this.all.push(shape.keys);
    this.structures.push(shape.structure);
    return null;
  }
}

let own = new Shapes();

/** The table for values whose reader is unknown or takes no shapes. No peer is ever told of it. */
export function ownShapes(): Shapes {
  // A value that was packed earlier keeps the table that it uses.
  if (own.fullness > 0.5) own = new Shapes();
  return own;
}

const shared = new Map<string, Shape>();
let sharedSize = 0;

/** The process's one `Shape` with these keys, so that each connection need not compile it, or what forbids it. */
function share(given: readonly string[], number: number): Shape | string {
  // msgpackr's readers of these numbers also read a record's second byte, so each serves one number only.
  const readsSecondByte = number >= FIRST_WIDE_SHAPE && number < 2 * FIRST_WIDE_SHAPE;
  const name = `${readsSecondByte ? number : ''}${JSON.stringify(given)}`;
  const known = shared.get(name);
  if (known !== undefined) return known;

  const size = given.reduce((sum, key) => sum + Buffer.byteLength(key) + KEY_OVERHEAD, 0);
  if (size > MAX_SHAPE_SIZE) return `of more than ${MAX_SHAPE_SIZE} bytes`;
  if (given.some((key) => /^(?:\d+|__proto__)$/.test(key) || LONE_SURROGATE.test(key)))
    return 'with a key that no shape may have';
  // The keys of an object are distinct, and the engine compares them by address.
  const keys = Object.keys(Object.fromEntries(given.map((key) => [key, null])));
  if (keys.length < given.length) return 'that repeats a key';

  const structure: Structure = [...keys];
  if (readsSecondByte) structure.highByte = 0;
  if (sharedSize + size > MAX_SHARED_SIZE) {
    shared.clear();
    sharedSize = 0;
  }
  const shape = { keys, size, structure, packedKeys: keys.map(packKey) };
  shared.set(name, shape);
  sharedSize += size;
  return shape;
}

function packKey(key: string): Buffer {
  const size = Buffer.byteLength(key);
  const header = Buffer.alloc(MAX_HEADER_SIZE, Token.FixString | size);
  const headerSize = size < 32 ? 1 : putSize(header, 0, Token.String8, size);
  // It lives long, so it must not hold a slab of the pool.
  const packed = Buffer.alloc(headerSize + size);
  packed.write(key, header.copy(packed, 0, 0, headerSize));
  return packed;
}

function sameKeys(a: readonly string[], b: readonly string[]): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** FNV-1a, cut to a small integer. */
function hashOf(keys: readonly string[]): number {
  let hash = 0;
  for (const key of keys) {
    for (let i = 0; i < key.length; i++) hash = Math.imul(hash ^ key.charCodeAt(i), 0x01000193);
    hash = (hash + 1) | 0;
  }
  return hash >> 2;
}
