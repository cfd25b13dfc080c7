import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { context, metrics, propagation, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { type Histogram, MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import {
  createClient,
  createPool,
  Draft,
  defineService,
  FastReply,
  MessageHandler,
  Method,
  RemoteError,
} from 'sockety';
import { clientTelemetry, serverTelemetry, traceHints } from 'sockety/otel';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { baseLink } from '../support/base-link.js';
import { dial, HOST, pair, serve } from '../support/connections.js';
import { drain, eventually, gather } from '../support/items.js';

const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
const tracer = trace.getTracer('test');
beforeEach(() => exporter.reset());

const traced = () => new MessageHandler().wrap(serverTelemetry());
const start = (handler: MessageHandler) => pair(handler, { client: { interceptors: [clientTelemetry()] } });

async function spans(count: number) {
  await eventually(() => expect(exporter.getFinishedSpans()).toHaveLength(count));
  const all = exporter.getFinishedSpans();
  const ofKind = (kind: SpanKind) => all.filter((span) => span.kind === kind);
  return { all, client: ofKind(SpanKind.CLIENT), server: ofKind(SpanKind.SERVER) };
}

test('a trace and its baggage cross two hops, through a connection and a pool', async () => {
  const last = await serve(traced().rpc('stock', () => propagation.getActiveBaggage()?.getEntry('tenant')?.value));
  const pool = createPool([`tcp://${HOST}:${last.port}`], { interceptors: [clientTelemetry()] });
  onTestFinished(() => pool.destroy());
  const { client } = await start(traced().rpc('order', () => sleep(1).then(() => pool.call('stock'))));

  const baggage = propagation.createBaggage({ tenant: { value: 'acme' } });
  const answer = await tracer.startActiveSpan('root', {}, propagation.setBaggage(context.active(), baggage), (span) =>
    client.call('order').finally(() => span.end()),
  );
  expect(answer).toBe('acme');

  const { all } = await spans(5);
  const chain = [];
  for (let parent: string | undefined; chain.length < all.length; ) {
    const child = all.find((span) => span.parentSpanContext?.spanId === parent);
    chain.push(`${SpanKind[child?.kind as SpanKind]} ${child?.name}`);
    parent = child?.spanContext().spanId;
  }
  expect(chain).toEqual(['INTERNAL root', 'CLIENT order', 'SERVER order', 'CLIENT stock', 'SERVER stock']);
  expect(new Set(all.map((span) => span.spanContext().traceId)).size).toBe(1);
});

test('calls that share a read each keep their own trace', async () => {
  const { client } = await start(
    traced().rpc('whose', async (_, { metadata }) => {
      await sleep(1);
      return [trace.getActiveSpan()?.spanContext().traceId, metadata.traceparent];
    }),
  );
  const answers = await Promise.all(Array.from({ length: 20 }, () => client.call<string[]>('whose')));
  for (const [traceId, traceparent] of answers) expect(traceparent).toMatch(new RegExp(`^00-${traceId}-\\w{16}-01$`));
  expect(new Set(answers.map(([traceId]) => traceId)).size).toBe(20);
  await spans(40);
});

test('failures mark both spans', async () => {
  const { client } = await start(
    traced()
      .rpc('remote', () => Promise.reject(new RemoteError('GONE', 'No more')))
      .rpc('bug', () => Promise.reject(new TypeError('secret')))
      .action('denied', () => FastReply.Unauthorized),
  );
  for (const action of ['remote', 'bug', 'denied', 'unknown']) await expect(client.call(action)).rejects.toThrow();
  const { all, client: outer, server: inner } = await spans(8);
  const summary = (list: typeof all) => list.map(({ name, attributes }) => `${name} ${attributes['error.type']}`);
  expect(summary(outer)).toEqual([
    'remote GONE',
    'bug INTERNAL_ERROR',
    '_OTHER UNAUTHORIZED',
    '_OTHER NOT_IMPLEMENTED',
  ]);
  expect(summary(inner)).toEqual(['remote GONE', 'bug TypeError', 'denied UNAUTHORIZED', '_OTHER NOT_IMPLEMENTED']);
  expect(all.every(({ status }) => status.code === SpanStatusCode.ERROR)).toBe(true);
});

test("a streaming call's spans last until its items end, fail or are left", async () => {
  const Feed = defineService('feed', { read: Method.serverStream<string, unknown>() });
  const handler = traced().service(Feed, {
    async *read(ending, { signal }) {
      yield trace.getActiveSpan()?.spanContext().spanId;
      if (ending === 'fail') throw new RemoteError('GONE', 'No more');
      if (ending === 'wait') await once(signal, 'abort');
    },
  });
  const feed = createClient(Feed, (await start(handler)).client);
  const open = feed.read('wait');
  await open.next();
  const waiting = open.next();
  const [spanId] = await gather(feed.read('end'));
  expect((await spans(2)).server[0].spanContext().spanId).toBe(spanId);
  await drain(feed.read('fail'));
  await open.return?.();
  expect((await waiting).done).toBe(true);
  const { client, server } = await spans(6);
  expect(client.map(({ attributes }) => attributes['error.type'])).toEqual([undefined, 'GONE', undefined]);
  expect(server.map(({ attributes }) => attributes['error.type'])).toEqual([undefined, 'GONE', 'CANCELLED']);
});

test('traceHints() carries the context of a plain message, and a malformed one starts a new trace', async () => {
  const { client } = await pair(traced().action('note', () => {}));
  const note = Draft.for('note')();
  const parent = tracer.startActiveSpan('root', (span) => {
    client.pass(note, { hints: traceHints() });
    return span.spanContext().spanId;
  });
  client.pass(note, { metadata: { traceparent: 'nonsense' } });
  expect((await spans(2)).server.map((span) => span.parentSpanContext?.spanId)).toEqual([parent, undefined]);
});

test('durations are recorded by route and outcome, by an SDK that is registered late', async () => {
  const { client } = await start(traced().rpc('users/:id/posts/:post', () => sleep(20)));
  const reader = new (class extends MetricReader {
    async onForceFlush() {}
    async onShutdown() {}
  })();
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  onTestFinished(() => metrics.disable());
  for (const action of ['users/1/posts/1', 'users/2/posts/3', 'x', 'y']) await client.call(action).catch(() => {});
  await spans(8);

  const { metrics: all } = (await reader.collect()).resourceMetrics.scopeMetrics[0];
  const points = (name: string) => all.find(({ descriptor }) => descriptor.name === name)?.dataPoints ?? [];
  const system = { 'rpc.system.name': 'sockety' };
  const served = points('rpc.server.call.duration');
  expect(served.map(({ attributes, value }) => [attributes, (value as Histogram).count])).toEqual([
    [{ ...system, 'rpc.method': 'users/:id/posts/:post', 'rpc.response.status_code': 'OK' }, 2],
    [
      {
        ...system,
        'rpc.method': '_OTHER',
        'rpc.response.status_code': 'NOT_IMPLEMENTED',
        'error.type': 'NOT_IMPLEMENTED',
      },
      2,
    ],
  ]);
  expect((served[0].value as Histogram).min).toSatisfy((seconds: number) => seconds > 0.015 && seconds < 15);
  expect(points('rpc.client.call.duration')).toHaveLength(3);
});

test('a base peer is called all the same, with no context', async () => {
  const { port } = await serve(traced().rpc('metadata', (_, { metadata }) => metadata));
  const client = dial(await baseLink(port), { interceptors: [clientTelemetry()] });
  expect([await client.call('metadata'), client.extended]).toEqual([{}, false]);
  expect((await spans(2)).server[0].parentSpanContext).toBeUndefined();
});
