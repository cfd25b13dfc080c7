import {
  type Attributes,
  type Context,
  type Histogram,
  type MeterProvider,
  metrics,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  type TracerProvider,
  trace,
} from '@opentelemetry/api';
import { SocketyError } from '../index.js';

export interface TelemetryOptions {
  /** The global one by default. */
  readonly tracerProvider?: TracerProvider | undefined;
  /** By default the global one, as it is at the first call. */
  readonly meterProvider?: MeterProvider | undefined;
}

const NAME = 'sockety';

/** In seconds. They begin far below the usual 5 ms, which most calls between services never reach. */
const BUCKETS = [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

const attributesOf = (action: string): Attributes => ({ 'rpc.system.name': NAME, 'rpc.method': action });

/** A call that is being timed. */
export class Recording {
  /** The parent's context, with this call's span. */
  readonly context: Context;
  private readonly began = performance.now();
  private ended = false;

  constructor(
    private readonly span: Span,
    parent: Context,
    private action: string,
    private readonly duration: Histogram,
  ) {
    this.context = trace.setSpan(parent, span);
  }

  rename(action: string): void {
    if (action === this.action) return;
    this.action = action;
    this.span.updateName(action).setAttribute('rpc.method', action);
  }

  /** Only the first `end` or `fail` counts. */
  end(errorType?: string): void {
    if (this.ended) return;
    this.ended = true;
    const attributes = attributesOf(this.action);
    if (errorType !== undefined) attributes['error.type'] = errorType;
    this.duration.record((performance.now() - this.began) / 1000, attributes, this.context);
    this.span.end();
  }

  fail(thrown: unknown): void {
    if (this.ended) return;
    const error = thrown instanceof Error ? thrown : undefined;
    const type = error instanceof SocketyError ? error.code : (error?.name ?? '_OTHER');
    this.span.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR, message: error?.message });
    if (error !== undefined) this.span.recordException(error);
    this.end(type);
  }
}

/** Starts the recordings of one side of calls. */
export class Recorder {
  private readonly tracer: Tracer;
  private duration: Histogram | undefined;

  constructor(
    private readonly side: 'client' | 'server',
    private readonly options: TelemetryOptions,
  ) {
    this.tracer = (options.tracerProvider ?? trace).getTracer(NAME);
  }

  start(action: string, parent: Context): Recording {
    const { side } = this;
    // Not in the constructor: unlike a tracer, a meter made before the SDK is registered stays a no-op.
    this.duration ??= (this.options.meterProvider ?? metrics)
      .getMeter(NAME)
      .createHistogram(`rpc.${side}.call.duration`, {
        description: `The duration of calls, as the ${side} sees it`,
        unit: 's',
        advice: { explicitBucketBoundaries: BUCKETS },
      });
    const kind = side === 'client' ? SpanKind.CLIENT : SpanKind.SERVER;
    const span = this.tracer.startSpan(action, { kind, attributes: attributesOf(action) }, parent);
    return new Recording(span, parent, action, this.duration);
  }
}
