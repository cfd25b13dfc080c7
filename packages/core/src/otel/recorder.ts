import {
  type Attributes,
  type Context,
  type Histogram,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from '@opentelemetry/api';
import { checkOptionNames } from '../option-names.js';
import { Allowance } from './allowance.js';
import { MethodNames } from './method-names.js';
import { meterOf, NAME, type TelemetryOptions } from './options.js';
import { addServer, type ServerAddress } from './server-address.js';
import { isRefusal, OTHER, type Status } from './status.js';

const OPTIONS = ['tracerProvider', 'meterProvider', 'methods'];

/** In seconds. They begin far below the usual 5 ms, which most calls between services never reach. */
const BUCKETS = [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

const MAX_CUSTOM_CODES = 64;
const MAX_FAILING_NAMES = 32;
const MAX_SERVERS = 64;

/** A call that is being timed. */
export interface Recording {
  readonly action: string;
  /** Undefined while the action is not known to be a method. */
  readonly method: string | undefined;
  readonly span: Span;
  /** The parent's context, with the span. */
  readonly context: Context;
  readonly began: number;
}

/** Makes the spans and the durations of one side of calls. No peer can make its series grow without end. */
export class Recorder {
  private readonly tracer: Tracer;
  private readonly kind: SpanKind;
  private readonly names: MethodNames;
  private readonly customCodes = new Allowance(MAX_CUSTOM_CODES);
  private readonly servers = new Allowance(MAX_SERVERS);
  /** A client cannot tell a method that always fails from a name that is none. A server can. */
  private readonly failingNames: Allowance;
  private duration: Histogram | undefined;

  constructor(
    private readonly side: 'client' | 'server',
    private readonly options: TelemetryOptions,
  ) {
    checkOptionNames(options, OPTIONS, `${side}Telemetry`);
    this.tracer = (options.tracerProvider ?? trace).getTracer(NAME);
    this.kind = side === 'client' ? SpanKind.CLIENT : SpanKind.SERVER;
    this.names = new MethodNames(options.methods);
    this.failingNames = new Allowance(side === 'client' ? MAX_FAILING_NAMES : 0);
  }

  start(action: string, route: string | undefined, parent: Context): Recording {
    const method = route ?? this.names.find(action);
    const name = method ?? action;
    const attributes = { 'rpc.system.name': NAME, 'rpc.method': name };
    const span = this.tracer.startSpan(name, { kind: this.kind, attributes }, parent);
    return { action, method, span, context: trace.setSpan(parent, span), began: performance.now() };
  }

  end(recording: Recording, status: Status, server?: ServerAddress): void {
    const { action, span, context, began } = recording;
    const seconds = (performance.now() - began) / 1000;
    const method = recording.method ?? this.recognise(action, status);
    const bounded = (value: string): string => (!status.isCustom || this.customCodes.admit(value) ? value : OTHER);
    const attributes: Attributes = {
      'rpc.method': method,
      'rpc.response.status_code': bounded(status.code),
      'rpc.system.name': NAME,
    };
    if (status.errorType !== undefined) attributes['error.type'] = bounded(status.errorType);
    if (server !== undefined && this.servers.admit(server.key)) addServer(attributes, server);
    this.duration ??= this.createHistogram();
    this.duration.record(seconds, attributes, context);

    if (span.isRecording()) {
      if (method === OTHER && (this.side === 'server' || isRefusal(status)))
        span.updateName(OTHER).setAttributes({ 'rpc.method': OTHER, 'rpc.method_original': action });
      if (server !== undefined) span.setAttributes(addServer({}, server));
      describeStatus(span, status);
    }
    span.end();
  }

  private recognise(action: string, status: Status): string {
    const succeeded = status.errorType === undefined;
    const known = succeeded ? this.names.learn(action) : !isRefusal(status) && this.failingNames.admit(action);
    return known ? action : OTHER;
  }

  /** At the first call, by when the SDK is registered. */
  private createHistogram(): Histogram {
    return meterOf(this.options).createHistogram(`rpc.${this.side}.call.duration`, {
      description: `The duration of calls, as the ${this.side} sees it`,
      unit: 's',
      advice: { explicitBucketBoundaries: BUCKETS },
    });
  }
}

function describeStatus(span: Span, { code, errorType, error }: Status): void {
  span.setAttribute('rpc.response.status_code', code);
  if (errorType === undefined) return;
  span.setAttribute('error.type', errorType).setStatus({ code: SpanStatusCode.ERROR, message: error?.message });
  if (error !== undefined) span.recordException(error);
}
