import { setTimeout as sleep } from 'node:timers/promises';
import { vi } from 'vitest';

/** The items of an iterable, and the error that ended them, if one did. */
export async function drain<Item>(items: AsyncIterable<Item>) {
  const values: Item[] = [];
  try {
    for await (const item of items) values.push(item);
    return { values, error: undefined };
  } catch (error) {
    return { values, error };
  }
}

export async function gather<Item>(items: AsyncIterable<Item>) {
  const { values, error } = await drain(items);
  if (error !== undefined) throw error;
  return values;
}

/** A count of items, once it has begun to grow and has stopped. */
export async function untilSteady(read: () => number) {
  for (let last = -1; last !== read() || last === 0; await sleep(100)) last = read();
  return read();
}

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 10_000, interval: 10 });
