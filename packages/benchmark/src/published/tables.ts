// The tables of the documentation, by the names of their markers.
import { cell, cpu, type Lookup, note, p99, type Read, success, times, wire } from './cells.js';

/** The titles, and then the lines. */
export type PublishedTable = (row: Lookup) => string[][];

const NAMES: Record<string, string> = {
  sockety: 'Sockety',
  'sockety-ws': 'Sockety',
  'sockety-typed': 'Sockety',
  ws: 'ws',
  'ws-records': 'ws, keys known',
  moleculer: 'Moleculer',
  http2: 'HTTP/2',
  'http1-proxy': 'a node:http proxy',
  grpc: 'grpc-js',
  socketio: 'socket.io',
  connect: 'connect-es',
  net: 'a bare socket',
};

const CALLS: Record<string, string> = {
  pass: 'One-way messages',
  code: 'Answered by a code',
  msgpack: 'A small value each way',
  'rows-5': 'A page of 5 rows',
  'rows-50': 'A page of 50 rows',
  'rows-50-1gbit': '50 rows over a 1 Gb/s link',
  'msgpack-16': 'Small values, 16 in flight',
  serial: 'Small values, one at a time',
  'msgpack-spread': '100 connections, a call on each',
  'first-second': 'The first second of a process',
  'echo-1k': '1 KiB each way',
  'echo-64k': '64 KiB each way',
  'echo-1m': '1 MiB each way',
};

export const HEADLINE_SCENARIOS = ['code', 'msgpack', 'rows-50'];
export const HEADLINE_SUITES = ['sockety', 'ws', 'moleculer', 'http2', 'grpc'];
const OVERLOADED_SUITES = ['sockety', 'ws', 'http2', 'grpc'];

type Line = [label: string, scenario: string, read?: Read];

/** A column for each suite. */
function sideBySide(corner: string, suites: string[], lines: Line[]): PublishedTable {
  return (row) => [
    [corner, ...suites.map((suite) => NAMES[suite])],
    ...lines.map(([label, scenario, read]) => [label, ...suites.map((suite) => cell(row(suite, scenario), read))]),
  ];
}

/** One of our suites beside one other. */
function pairs(lines: [label: string, scenario: string, ours: string, other: string][]): PublishedTable {
  return (row) => [
    ['', 'Sockety', 'beside', 'its figure', 'ratio'],
    ...lines.map(([label, scenario, suite, other]) => {
      const [ours, theirs] = [row(suite, scenario), row(other, scenario)];
      return [label, cell(ours), NAMES[other], cell(theirs), times(ours, theirs)];
    }),
  ];
}

/** Several suites in one scenario, each compared with the first. */
function ways(unit: string, scenario: string, lines: [label: string, suite: string][]): PublishedTable {
  return (row) => [
    ['', unit, 'of the first', 'CPU µs a call'],
    ...lines.map(([label, suite]) => {
      const way = row(suite, scenario);
      return [label, cell(way), times(way, row(lines[0][1], scenario)), cell(way, cpu)];
    }),
  ];
}

const callLines = (scenarios: string[]): Line[] => scenarios.map((scenario) => [CALLS[scenario], scenario]);

const besideWs: PublishedTable = (row) => {
  const line = (label: string, scenario: string, suffix = ''): string[] => {
    const [ours, ws] = [row(`sockety${suffix}`, scenario), row(`ws${suffix}`, scenario)];
    const both = (read: Read): string => `${cell(ours, read)} / ${cell(ws, read)}`;
    return [label, cell(ours), cell(ws), times(ours, ws), both(cpu), both(wire)];
  };
  return [
    ['calls a second', 'Sockety', 'ws', 'ratio', 'CPU µs a call', 'wire bytes a call'],
    ...Object.entries(CALLS).map(([scenario, label]) => line(label, scenario)),
    ...['msgpack', 'rows-50'].map((scenario) => line(`${CALLS[scenario]}, over TLS`, scenario, '-tls')),
  ];
};

const floodLines = (times: number): Line[] => [
  [`At ${times}× capacity: % of capacity answered in time`, `overload-${times}x`],
  [`At ${times}×: ms until latency is normal again`, `overload-${times}x`, note('ms to recover')],
  [`At ${times}×: a light client's p99, ms`, `overload-${times}x`, p99],
];

export const publishedTables: Record<string, PublishedTable> = {
  headline: sideBySide('', HEADLINE_SUITES, [
    ...callLines(HEADLINE_SCENARIOS).map(([label, scenario]): Line => [`${label}, calls/s`, scenario]),
    ['A small value, CPU µs a call', 'msgpack', cpu],
    ['50 rows, CPU µs a call', 'rows-50', cpu],
  ]),
  'beside-ws': besideWs,
  'known-keys': sideBySide('calls a second', ['sockety', 'ws', 'ws-records'], callLines(['rows-5', 'rows-50'])),
  ways: ways('calls/s', 'msgpack', [
    ['Drafts', 'sockety'],
    ['`call()` and `rpc()`', 'sockety-call'],
    ['A typed client', 'sockety-typed'],
    ['A timeout on every call', 'sockety-timeout'],
    ["A pool's `call()`", 'sockety-pool-call'],
    ['Through a relay', 'sockety-relay'],
  ]),
  pool: ways('calls/s', 'code', [
    ['A connection', 'sockety'],
    ['A pool', 'sockety-pool'],
  ]),
  telemetry: ways('calls/s', 'msgpack', [
    ['Untraced', 'sockety-call'],
    ["All sampled: the SDK's calls alone", 'sockety-sdk'],
    ['All sampled: `sockety/otel`', 'sockety-traced'],
    ["None sampled: the SDK's calls alone", 'sockety-sdk-unsampled'],
    ['None sampled: `sockety/otel`', 'sockety-unsampled'],
  ]),
  websockets: sideBySide(
    'calls a second',
    ['sockety-ws', 'ws', 'socketio', 'connect'],
    callLines(['msgpack', 'rows-50']),
  ),
  topics: (row) => [
    ['', 'deliveries/s', 'topics are'],
    ...[
      ['Sockety topics', 'sockety-topics'],
      ["Sockety's `broadcast()`", 'sockety'],
      ['ws', 'ws'],
      ['socket.io rooms', 'socketio-msgpack'],
    ].map(([label, suite]) => {
      const way = row(suite, 'broadcast');
      return [label, cell(way), times(row('sockety-topics', 'broadcast'), way)];
    }),
  ],
  streams: pairs([
    ['Items from the server, a second', 'items-server', 'sockety-typed', 'grpc'],
    ['Items both ways, a second', 'items-two-way', 'sockety-typed', 'grpc'],
    ['A stream of 64 KiB chunks, MB/s', 'stream-64k', 'sockety', 'net'],
    ['1 MiB files from disk, MB/s', 'file-disk', 'sockety', 'net'],
    ['1 KiB files, a second', 'small-files', 'sockety', 'ws'],
    ['A file over a 50 ms round trip, MB/s', 'file-50ms', 'sockety', 'http2'],
  ]),
  overload: sideBySide('', OVERLOADED_SUITES, [
    ...floodLines(2),
    ...floodLines(10),
    ["The crowd: the server's peak RSS, MiB", 'overload-memory'],
    ['The crowd: % of live calls answered', 'overload-memory', success],
  ]),
  pressure: sideBySide(
    'less is better',
    ['sockety', 'http2'],
    [
      ['MiB grown with 1 GiB offered to a paused reader', 'paused-reader'],
      ['p99 of small calls during a transfer, ms', 'during-bulk'],
      ['Bytes for each of 10,000 idle connections', 'idle'],
    ],
  ),
  integrations: pairs([
    ['The HTTP gateway, JSON calls/s', 'json', 'sockety-gateway', 'http1-proxy'],
    ['Moleculer on our transporter, calls/s', 'msgpack', 'moleculer-sockety', 'moleculer'],
  ]),
};
