export { clientTelemetry, traceHints } from './client.js';
export type { TelemetryOptions } from './recorder.js';
export { serverTelemetry } from './server.js';
