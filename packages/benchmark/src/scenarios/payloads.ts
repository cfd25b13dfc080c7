import { createPayload, KiB, MiB } from '../workload.js';
import { byteRate, callRate, repeat, type Scenario } from './scenario.js';

const ECHO_SIZES = [0, 64, 256, KiB, 4 * KiB, 16 * KiB, 64 * KiB, 256 * KiB, MiB];

function sizeName(size: number): string {
  if (size >= MiB) return `${size / MiB}m`;
  return size >= KiB ? `${size / KiB}k` : `${size}b`;
}

function echo(size: number): Scenario {
  return {
    name: `echo-${sizeName(size)}`,
    about: `${size.toLocaleString('en')} bytes there and back`,
    // About 1 MiB in flight.
    concurrency: Math.max(8, Math.min(256, MiB / size)),
    figure: callRate,
    headline: size === 16 * KiB,
    ...repeat('echo', () => ({
      inputs: [createPayload(size), createPayload(size), createPayload(size)],
      call: (client, data) => client.echo(data),
      check: (answer, data) => answer.equals(data),
    })),
  };
}

function upload(size: number): Scenario {
  return {
    name: `data-${sizeName(size)}`,
    about: `${size / MiB} MiB of data, collected by the server`,
    concurrency: 8,
    figure: byteRate(size),
    ...repeat('upload', () => ({
      inputs: [createPayload(size)],
      call: (client, data) => client.upload(data),
      check: (received) => received === size,
    })),
  };
}

export const payloadScenarios: Scenario[] = [...ECHO_SIZES.map(echo), upload(MiB), upload(4 * MiB)];
