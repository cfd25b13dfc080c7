import autocannon from 'autocannon';
import { pack } from 'msgpackr';
import type { GeneratedLoad, Operation } from '../driver.js';
import type { Meter } from '../measure/meter.js';
import { origin } from '../network.js';
import { routes } from './http-routes.js';

const PIPELINING = 8;
/** With larger pipelined bodies node:https pauses its parser, and then drops the connection with HPE_PAUSED. */
const MAX_PIPELINED_OVER_TLS = 1024;
/** autocannon stops only when it takes a sample. */
const SAMPLE_INTERVAL_MS = 20;
/** The meter ends a run, as in every other suite. */
const UNTIL_STOPPED_S = 2 * 24 * 3600;

function encode(operation: Operation, input: unknown): Buffer {
  if (operation === 'json') return Buffer.from(JSON.stringify(input));
  if (operation === 'msgpack') return Buffer.from(pack(input));
  return (input as Buffer | undefined) ?? Buffer.alloc(0);
}

/** Sends `POST /<operation>` with autocannon, and expects the answers of the shared HTTP routes. */
export function generate({ operation, inputs, endpoints, concurrency }: GeneratedLoad, meter: Meter): Promise<void> {
  const path = `/${operation}`;
  const bodies = inputs.map((input) => encode(operation, input));
  const answers = new Set(bodies.map((body) => routes[path]?.(body).toString() ?? ''));
  const headers = { 'content-type': operation === 'json' ? 'application/json' : 'application/octet-stream' };
  const canPipeline = !endpoints[0].tls || bodies.every((body) => body.length <= MAX_PIPELINED_OVER_TLS);
  const pipelining = canPipeline && concurrency >= PIPELINING ** 2 ? PIPELINING : 1;
  let status = 0;
  let latency = 0;

  return new Promise((resolve, reject) => {
    const options = {
      url: [...new Set(endpoints)].map((endpoint) => origin('http', endpoint)),
      connections: Math.ceil(concurrency / pipelining),
      pipelining,
      duration: UNTIL_STOPPED_S,
      sampleInt: SAMPLE_INTERVAL_MS,
      skipAggregateResult: true,
      requests: bodies.map((body) => (body.length > 0 ? { method: 'POST', path, headers, body } : { path })),
      // Called right after the `response` event of the same answer.
      verifyBody(body: string): boolean {
        if (status < 300 && answers.has(body)) meter.record(latency);
        else meter.fail(`Wrong answer, with status ${status}`);
        stopWhenDone();
        return true;
      },
    };
    // The published types know neither a list of URLs nor `sampleInt`.
    const run = autocannon(options as unknown as autocannon.Options, (error) => (error ? reject(error) : resolve()));
    const stopWhenDone = (): void => {
      if (!meter.running) run.stop();
    };
    run
      .on('start', () => meter.restartClock())
      .on('reqError', (error) => meter.fail(error))
      .on('reqError', stopWhenDone)
      .on('response', (_client, statusCode, _bytes, responseTime) => {
        status = statusCode;
        latency = responseTime;
      });
  });
}
