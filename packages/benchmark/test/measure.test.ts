import { describe, expect, it } from 'vitest';
import { Histogram, summarize } from '../dist/measure/histogram.js';
import { Meter } from '../dist/measure/meter.js';
import { addRatios } from '../dist/race.js';
import { findScenario } from '../dist/scenarios/index.js';
import { closedLoop } from '../dist/scenarios/scenario.js';

/** Runs a scenario against a client that lives in this process. */
async function tallyOf(scenario, client) {
  const driver = { connect: async () => client };
  const load = await findScenario(scenario).prepare({ driver, endpoints: [{}], concurrency: 2 });
  const meter = new Meter(5);
  await load(meter, false);
  return meter.finish();
}

describe('latency', () => {
  it('takes percentiles from the merged histograms, by weight', () => {
    const [fast, slow] = [new Histogram(), new Histogram()];
    fast.record(1, 980);
    slow.record(100, 19);
    slow.record(500, 1);
    const latency = summarize([slow.buckets(), fast.buckets()]);
    for (const [key, expected] of Object.entries({ min: 1, average: 3.38, p50: 1, p99: 100, max: 500 })) {
      expect(Math.abs(latency[key] / expected - 1), key).toBeLessThan(0.006);
    }
  });

  it('is unknown when nothing succeeded', () => {
    expect(summarize([[], []])).toBeNull();
  });

  it('is sampled, with weights that add up to the calls made', () => {
    const meter = new Meter(1000);
    let timed = 0;
    for (let call = 0; call < 1_000_000; call++) {
      const began = meter.begin();
      if (began > 0) timed++;
      meter.succeed(began);
    }
    const { succeeded, histogram } = meter.finish();
    expect(succeeded).toBe(1_000_000);
    expect(timed).toBeLessThan(50_000);
    expect(histogram.reduce((total, [, weight]) => total + weight, 0) / succeeded).toBeCloseTo(1, 3);
  });
});

describe('checking', () => {
  it('counts a wrong answer as a failure', async () => {
    const tally = await tallyOf('echo-1k', { echo: async (data) => Buffer.alloc(data.length) });
    expect(tally).toMatchObject({ succeeded: 0, firstError: 'Wrong answer' });
    expect(tally.failed).toBeGreaterThan(0);
  });

  it('counts a rejection as a failure, and keeps its cause', async () => {
    const tally = await tallyOf('code', { code: () => Promise.reject(new Error('refused')) });
    expect(tally).toMatchObject({ succeeded: 0, firstError: 'Error: refused' });
  });

  it('counts only the one-way messages that the server handled', async () => {
    let sent = 0;
    const tally = await tallyOf('pass', { pass: async () => sent++, passed: async () => sent - 1 });
    expect(tally).toMatchObject({ succeeded: sent - 1, failed: 1 });
  });
});

it('uses every connection, even with fewer calls in flight', async () => {
  const meter = new Meter(60_000);
  const used = new Set();
  let calls = 0;
  const call = async (target) => {
    used.add(target);
    if (++calls === 20) meter.running = false;
  };
  await closedLoop(meter, ['a', 'b', 'c', 'd'], 2, { inputs: [0], call, check: () => true });
  expect(used.size).toBe(4);
});

describe('ratios', () => {
  const row = (suite, kind, figure) => ({
    suite,
    kind,
    transport: suite.endsWith('-tls') ? 'tls' : 'tcp',
    result: { figure },
  });

  it('compare with the best peer of like security, and with the reference', () => {
    const rows = [
      row('sockety', 'sockety', 80),
      row('sockety-tls', 'sockety', 30),
      row('ws', 'peer', 40),
      row('http2', 'peer', 20),
      row('http2-tls', 'peer', 10),
      row('net', 'baseline', 100),
    ];
    addRatios({ scenario: 'file-disk', rows }, []);
    expect(rows[0].result).toMatchObject({ bestPeer: { to: 'ws', ratio: 2 }, reference: { to: 'net', ratio: 0.8 } });
    expect(rows[1].result).toMatchObject({ bestPeer: { to: 'http2-tls', ratio: 3 }, reference: undefined });
  });

  it('stay above 1 for the winner when less is better', () => {
    const rows = [row('sockety', 'sockety', 1), row('ws', 'peer', 2), row('http2', 'peer', 4)];
    addRatios({ scenario: 'idle', lowerIsBetter: true, rows }, []);
    expect(rows[0].result.bestPeer).toEqual({ to: 'ws', ratio: 2 });
  });
});
