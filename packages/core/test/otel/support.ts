import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import { expect } from 'vitest';
import { eventually } from '../support/items.js';

class Reader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

/** An SDK for one end of one test. */
export function sdk() {
  const [exporter, reader] = [new InMemorySpanExporter(), new Reader()];
  const tracerProvider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const meterProvider = new MeterProvider({ readers: [reader] });
  const points = async (name: string) => {
    const { scopeMetrics } = (await reader.collect()).resourceMetrics;
    return scopeMetrics[0]?.metrics.find(({ descriptor }) => descriptor.name === name)?.dataPoints ?? [];
  };
  return {
    options: { tracerProvider, meterProvider },
    points,
    async series(side: 'client' | 'server') {
      const all = await points(`rpc.${side}.call.duration`);
      return all.map(({ attributes }) => `${attributes['rpc.method']} ${attributes['rpc.response.status_code']}`);
    },
    async spans(count: number) {
      await eventually(() => expect(exporter.getFinishedSpans()).toHaveLength(count));
      return exporter.getFinishedSpans();
    },
  };
}
