import type { Readable, Writable } from 'node:stream';
import type { Unsendable } from '../../src/values/unsendable.js';

type Passes<T> = [Unsendable<T>] extends [never] ? true : false;

declare class Point {
  x: number;
  length(): number;
}
interface Tree {
  name?: string;
  children: Tree[];
}
type Json = string | number | null | Json[] | { [key: string]: Json };

export const passing: [
  Passes<{ at: Date; data: Buffer; ids: Set<bigint>; byId: Map<number, Point>; error?: Error; url: URL }>,
  Passes<Tree>,
  Passes<Json>,
  Passes<unknown>,
  Passes<ReturnType<typeof JSON.parse>>,
  Passes<void>,
  Passes<readonly [string, { next: string; has: boolean }]>,
] = [true, true, true, true, true, true, true];

export const refused: [
  Passes<() => void>,
  Passes<{ rows: { file?: Blob }[]; other: unknown }>,
  Passes<Map<string, Promise<number>>>,
  Passes<{ body: Readable | string }>,
  Passes<{ sink: Writable }>,
  Passes<{ query: URLSearchParams }>,
  Passes<Record<string, WeakMap<object, 1>>>,
  Passes<[1, symbol]>,
] = [false, false, false, false, false, false, false, false];
