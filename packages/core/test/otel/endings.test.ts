import { SpanStatusCode } from '@opentelemetry/api';
import { Draft, FastReply, MessageHandler, RemoteError } from 'sockety';
import { serverTelemetry } from 'sockety/otel';
import { expect, test } from 'vitest';
import { pair } from '../support/connections.js';
import { sdk } from './support.js';

const gone = () => new RemoteError('GONE', 'No more');
const later = (reply) => (message) => void setImmediate(() => reply(message));
const never = () => new Promise(() => {});
const bug = () => {
  throw new TypeError('secret');
};

function overrun(_input, { deadline }) {
  while (Date.now() <= deadline + 1);
}

async function endingOf(add, call = (client) => client.call('a'), wrap = (telemetry) => telemetry) {
  const { options, spans } = sdk();
  const { client } = await pair(add(new MessageHandler().wrap(wrap(serverTelemetry(options)))));
  await call(client).catch(() => {});
  const [{ name, attributes, status }] = await spans(1);
  expect([name, status.code === SpanStatusCode.ERROR]).toEqual(['a', 'error.type' in attributes]);
  return [attributes['rpc.response.status_code'], attributes['error.type']];
}

const STEPS = [
  ['fail()', (message) => message.fail(gone()), 'GONE', 'GONE'],
  ['fail() after the step has ended', later((message) => message.fail(gone())), 'GONE', 'GONE'],
  ['fastReply()', (message) => void message.fastReply(FastReply.BadRequest), 'BAD_REQUEST', 'BAD_REQUEST'],
  ['reject() after the step has ended', later((message) => message.reject()), 'REJECTED', 'REJECTED'],
  ['accept() after the step has ended', later((message) => message.accept()), 'OK', undefined],
  ['respond() after the step has ended', later((message) => message.respond({})), 'OK', undefined],
  ["a code of the program's own", () => 404, '404', undefined],
  ['a throw', bug, 'INTERNAL_ERROR', 'TypeError'],
  ['a rejection', async () => bug(), 'INTERNAL_ERROR', 'TypeError'],
];

test.each(STEPS)('the span shows %s', async (_, step, ...ending) => {
  expect(await endingOf((handler) => handler.action('a', step))).toEqual(ending);
});

test.each(STEPS)('inside other middleware, the span shows %s', async (_, step, ...ending) => {
  const wrap = (telemetry) => async (message, next) => telemetry(message, next);
  expect(await endingOf((handler) => handler.action('a', step), undefined, wrap)).toEqual(ending);
});

test('the span shows an error that an error step answered', async () => {
  const add = (handler) => handler.action('a', bug).error((message) => void message.respond({}));
  expect(await endingOf(add)).toEqual(['OK', 'TypeError']);
});

test('the span shows the failure of a one-way message', async () => {
  const pass = (client) => client.pass(Draft.for('a')());
  expect(await endingOf((handler) => handler.action('a', bug), pass)).toEqual(['INTERNAL_ERROR', 'TypeError']);
});

test.each([
  ['never ends', (handler) => handler.rpc('a', never)],
  ['never replies', (handler) => handler.action('a', () => {})],
  ['computes past it', (handler) => handler.rpc('a', overrun)],
])('a deadline marks the span of a handler that %s', async (_, add) => {
  const call = (client) => client.ready().then(() => client.call('a', 0, { timeout: 300 }));
  expect(await endingOf(add, call)).toEqual(['TIMEOUT', 'TIMEOUT']);
});

test('a lost connection marks the span', async () => {
  const cut = ({ connection }) => {
    setImmediate(() => connection.destroy());
    return never();
  };
  expect(await endingOf((handler) => handler.action('a', cut))).toEqual(['CONNECTION_CLOSED', 'CONNECTION_CLOSED']);
});

test('a message that a listener kept for later gets its span', async () => {
  const { options, spans } = sdk();
  const handler = new MessageHandler().wrap(serverTelemetry(options)).action('a', async () => FastReply.Accept);
  const { client } = await pair(later(handler));
  await client.call('a');
  expect((await spans(1))[0].attributes).toMatchObject({ 'rpc.response.status_code': 'OK' });
});
