export { clientTelemetry, traceHints } from './client.js';
export type { MetricsOptions, TelemetryOptions } from './options.js';
export { serverTelemetry } from './server.js';
export { serverMetrics } from './server-metrics.js';
