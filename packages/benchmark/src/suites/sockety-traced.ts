// Every call sampled and timed by the real SDK. Spans are batched for an exporter that drops them.
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { BatchSpanProcessor, NodeTracerProvider, type SpanExporter } from '@opentelemetry/sdk-trace-node';
import { MessageHandler } from 'sockety';
import { clientTelemetry, serverTelemetry, type TelemetryOptions } from 'sockety/otel';
import { defineDriver } from '../driver.js';
import { dial, serve } from './sockety.js';
import { addActions, calls } from './sockety-services.js';

const exporter: SpanExporter = { export: (_spans, done) => done({ code: 0 }), async shutdown() {} };

class IdleReader extends MetricReader {
  protected async onForceFlush(): Promise<void> {}
  protected async onShutdown(): Promise<void> {}
}

let telemetry: TelemetryOptions | undefined;

function startSdk(): TelemetryOptions {
  new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] }).register();
  return { meterProvider: new MeterProvider({ readers: [new IdleReader()] }) };
}

export const driver = defineDriver({
  serve: (listener) => serve(listener, () => addActions(new MessageHandler().wrap(serverTelemetry(startSdk())))),
  connect(endpoint) {
    telemetry ??= startSdk();
    return dial(endpoint, { interceptors: [clientTelemetry(telemetry)] });
  },
  operations: calls,
});
