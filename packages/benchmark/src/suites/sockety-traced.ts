// Calls traced and timed by the real SDK. Spans are batched for an exporter that drops them.
import {
  type Context,
  context,
  metrics,
  propagation,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  trace,
} from '@opentelemetry/api';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import {
  BatchSpanProcessor,
  NodeTracerProvider,
  ParentBasedSampler,
  type SpanExporter,
  TraceIdRatioBasedSampler,
} from '@opentelemetry/sdk-trace-node';
import { type Connection, MessageHandler } from 'sockety';
import { clientTelemetry, serverTelemetry } from 'sockety/otel';
import { type Driver, defineDriver } from '../driver.js';
import { checkout, type Order, type Receipt } from '../workload.js';
import { dial, serve } from './sockety.js';
import { addActions, calls } from './sockety-services.js';

const exporter: SpanExporter = { export: (_spans, done) => done({ code: 0 }), async shutdown() {} };

class IdleReader extends MetricReader {
  protected async onForceFlush(): Promise<void> {}
  protected async onShutdown(): Promise<void> {}
}

let started = false;

function startSdk(sampledShare: number): void {
  if (started) return;
  started = true;
  const sampler = new ParentBasedSampler({ root: new TraceIdRatioBasedSampler(sampledShare) });
  new NodeTracerProvider({ sampler, spanProcessors: [new BatchSpanProcessor(exporter)] }).register();
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [new IdleReader()] }));
}

/** With `sockety/otel` at both ends. */
export function traced(sampledShare: number): Driver {
  return defineDriver({
    serve(listener) {
      startSdk(sampledShare);
      return serve(listener, () => addActions(new MessageHandler().wrap(serverTelemetry())));
    },
    connect(endpoint) {
      startSdk(sampledShare);
      return dial(endpoint, { interceptors: [clientTelemetry()] });
    },
    operations: calls,
  });
}

/** The calls to the SDK that one end of any instrumented call has to make. */
class SdkCalls {
  private readonly tracer = trace.getTracer('benchmark');
  private readonly duration = metrics.getMeter('benchmark').createHistogram('duration');
  private readonly attributes: Record<string, string | number>;

  constructor(
    private readonly kind: SpanKind,
    peer = {},
  ) {
    this.attributes = {
      'rpc.system.name': 'sockety',
      'rpc.method': 'msgpack',
      'rpc.response.status_code': 'OK',
      ...peer,
    };
  }

  start(parent: Context): Span {
    return this.tracer.startSpan('msgpack', { kind: this.kind, attributes: this.attributes }, parent);
  }

  end(span: Span, active: Context, began: number): void {
    this.duration.record((performance.now() - began) / 1000, this.attributes, active);
    span.end();
  }
}

/** An untraced call, with those calls written around it. The server reads a context that never travelled. */
export function sdkAlone(sampledShare: number): Driver {
  const carrier = { traceparent: `00-${'1f'.repeat(16)}-${'2e'.repeat(8)}-0${sampledShare}` };
  return defineDriver<{ connection: Connection; sdk: SdkCalls }>({
    serve(listener) {
      startSdk(sampledShare);
      const sdk = new SdkCalls(SpanKind.SERVER);
      const answer = (order: Order): Receipt => {
        const began = performance.now();
        const parent = propagation.extract(ROOT_CONTEXT, carrier);
        const span = sdk.start(parent);
        const active = trace.setSpan(parent, span);
        const receipt = context.with(active, checkout, undefined, order);
        sdk.end(span, active, began);
        return receipt;
      };
      return serve(listener, () => new MessageHandler().rpc('msgpack', answer));
    },
    async connect(endpoint) {
      startSdk(sampledShare);
      const connection = await dial(endpoint);
      const { address, port } = connection.peer;
      return { connection, sdk: new SdkCalls(SpanKind.CLIENT, { 'server.address': address, 'server.port': port }) };
    },
    operations: {
      msgpack({ connection, sdk }, order) {
        const began = performance.now();
        const parent = context.active();
        const span = sdk.start(parent);
        const active = trace.setSpan(parent, span);
        propagation.inject(active, {});
        return context
          .with(active, () => connection.call<Receipt>('msgpack', order))
          .then((receipt) => {
            sdk.end(span, active, began);
            return receipt;
          });
      },
    },
  });
}
