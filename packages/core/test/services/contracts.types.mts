// Compiled by types.test.ts, and never run.
import { type Codec, type Connection, createClient, defineService, MessageHandler, Method, type Pool } from 'sockety';
import * as v from 'valibot';
import { expectTypeOf } from 'vitest';
import { z } from 'zod';

declare const connection: Connection;
declare const pool: Pool;
declare const dates: Codec<Date>;

const Shop = defineService('shop', {
  ping: Method.unary(),
  price: Method.unary<string, number>(),
  search: Method.serverStream<{ text: string }, string>(),
  total: Method.clientStream<number, bigint>(),
  chat: Method.duplex<string, boolean>(),
  measure: Method.unary({ schema: z.string().transform((text) => text.length) }).returns<number[]>(),
  tag: Method.duplex({ schema: v.object({ tag: v.optional(v.string(), '') }) }).returns<string>(),
  later: Method.unary({ inputCodec: dates, outputCodec: dates }),
});

const shop = createClient(Shop, connection);
expectTypeOf(createClient(Shop, pool)).toEqualTypeOf(shop);
expectTypeOf(shop.ping()).toEqualTypeOf<Promise<void>>();
expectTypeOf(shop.price('tea', { timeout: 1, idempotent: true })).toEqualTypeOf<Promise<number>>();
expectTypeOf(shop.search({ text: '' })).toEqualTypeOf<AsyncIterableIterator<string>>();
expectTypeOf(shop.total([1])).toEqualTypeOf<Promise<bigint>>();
expectTypeOf(shop.chat(shop.search({ text: '' }))).toEqualTypeOf<AsyncIterableIterator<boolean>>();
expectTypeOf(shop.measure('text')).toEqualTypeOf<Promise<number[]>>();
expectTypeOf(shop.tag([{}])).toEqualTypeOf<AsyncIterableIterator<string>>();
expectTypeOf(shop.later(new Date())).toEqualTypeOf<Promise<Date>>();

// @ts-expect-error The input is missing.
shop.price();
// @ts-expect-error Callers give what the schema takes, not what it returns.
shop.measure(4);
// @ts-expect-error A value is not a stream of items.
shop.total(1);
// @ts-expect-error The codec belongs to the contract.
shop.price('tea', { codec: dates });
// @ts-expect-error There is no such method.
shop.refund();

const handler = new MessageHandler().service(Shop, {
  ping() {},
  async price(name, context) {
    expectTypeOf(name).toEqualTypeOf<string>();
    expectTypeOf(context.signal).toEqualTypeOf<AbortSignal>();
    return 1;
  },
  search: async ({ text }) => [text],
  total(prices) {
    expectTypeOf(prices).toEqualTypeOf<AsyncIterableIterator<number>>();
    return 1n;
  },
  async *chat(lines) {
    for await (const line of lines) yield line === '';
  },
  measure(length) {
    expectTypeOf(length).toEqualTypeOf<number>();
    return [length];
  },
  async *tag(items) {
    for await (const { tag } of items) yield tag;
  },
  later: (date) => date,
});

const Small = defineService('small', { one: Method.unary<void, number>(), many: Method.serverStream<void, number>() });
// @ts-expect-error A method is missing.
handler.service(Small, { one: () => 1 });
// @ts-expect-error The output has the wrong type.
handler.service(Small, { one: () => '1', many: () => [1] });
// @ts-expect-error The items have the wrong type.
handler.service(Small, { one: () => 1, many: () => ['1'] });
// @ts-expect-error A value is not a stream of items.
handler.service(Small, { one: () => 1, many: () => 1 });
