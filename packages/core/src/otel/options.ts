import { type Meter, type MeterProvider, metrics, type TracerProvider } from '@opentelemetry/api';

export const NAME = 'sockety';

export interface MetricsOptions {
  /** The global one by default. */
  readonly meterProvider?: MeterProvider | undefined;
}

export interface TelemetryOptions extends MetricsOptions {
  /** The global one by default. */
  readonly tracerProvider?: TracerProvider | undefined;
  /** Names, or patterns such as `users/:id`, that are always recognised. A server knows its own actions. */
  readonly methods?: readonly string[] | undefined;
}

/** @internal Unlike a tracer, a meter that is made before the SDK is registered records nothing, ever. */
export function meterOf({ meterProvider }: MetricsOptions): Meter {
  return (meterProvider ?? metrics).getMeter(NAME);
}
