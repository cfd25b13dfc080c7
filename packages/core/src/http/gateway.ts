import { setMaxListeners } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { misuse } from '../errors.js';
import {
  checkHealth,
  Draft,
  type InvokeOptions,
  type Metadata,
  type Outcome,
  type Request,
  readOutcome,
  type Sender,
  SocketyError,
} from '../index.js';
import { allowList } from './allow-list.js';
import { HttpError, toHttpError } from './http-error.js';
import { type GatewayOptions, resolveOptions, type Settings } from './options.js';
import { isBinary, readCall, sendUpload } from './request-body.js';
import { Responder } from './responder.js';

/** Probes commonly give up after a second or two, and should get an answer before they do. */
const HEALTH_TIMEOUT = 900;

const departures = new WeakMap<Socket, AbortSignal>();

/** Aborts when the client is gone. Only the socket tells: a pipelined response that waits its turn emits nothing. */
function departureOf(socket: Socket): AbortSignal {
  const known = departures.get(socket);
  if (known !== undefined) return known;
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  if (socket.destroyed) controller.abort();
  else socket.once('close', () => controller.abort());
  departures.set(socket, controller.signal);
  return controller.signal;
}

function actionOf({ url = '/' }: IncomingMessage): string {
  const query = url.indexOf('?');
  const path = url.slice(1, query < 0 ? undefined : query);
  try {
    return decodeURIComponent(path);
  } catch {
    throw new HttpError(400, 'BAD_REQUEST', 'The path is not percent-encoded UTF-8');
  }
}

function wrongMethod(response: ServerResponse, allowed: string): HttpError {
  response.setHeader('allow', allowed);
  return new HttpError(405, 'METHOD_NOT_ALLOWED', `This path takes ${allowed}`);
}

function explainUnreadable(error: unknown): never {
  if (!(error instanceof SocketyError) || (error.code !== 'BAD_PAYLOAD' && error.code !== 'LIMIT_EXCEEDED'))
    throw error;
  const advice = 'The reply cannot be turned into JSON. For its bytes, send Accept: application/octet-stream';
  throw new HttpError(502, error.code, advice, undefined, { cause: error });
}

class Gateway {
  private readonly allows: (action: string) => boolean;

  constructor(
    private readonly upstream: Sender,
    private readonly settings: Settings,
  ) {
    this.allows = allowList(settings.allow);
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { upstream, settings } = this;
    const signal = departureOf(request.socket);
    const responder = new Responder(response, signal);
    try {
      const action = actionOf(request);
      const options = { signal, metadata: this.metadataOf(request), timeout: settings.timeout, codec: settings.codec };
      if (action === 'healthz') {
        if (request.method !== 'GET' && request.method !== 'HEAD') throw wrongMethod(response, 'GET, HEAD');
        const healthy = await this.isHealthy(options);
        return responder.json(healthy ? 200 : 503, { healthy });
      }
      if (!this.allows(action)) throw new HttpError(404, 'NOT_FOUND', `No action ${JSON.stringify(action)} is exposed`);
      if (request.method !== 'POST') throw wrongMethod(response, 'POST');

      const binary = isBinary(request);
      const draft = Draft.for(action);
      const call = binary
        ? sendUpload(request, upstream, draft, options, settings.maxUploadSize)
        : upstream.send(await readCall(request, draft, settings), options);
      const accept = request.headers.accept?.split(/[,;]/, 1)[0].trimEnd();
      const wantsBytes = binary ? accept !== 'application/json' : accept === 'application/octet-stream';
      await responder.outcome(await outcomeOf(call, action, options, wantsBytes), action);
    } catch (error) {
      if (request.socket.destroyed) return;
      const failure = toHttpError(error);
      responder.fail(failure);
      if (failure.cause !== undefined) settings.onError(failure.cause);
    }
  }

  private metadataOf({ headers }: IncomingMessage): Metadata | undefined {
    const names = this.settings.headers.filter((name) => Object.hasOwn(headers, name));
    return names.length === 0 ? undefined : Object.fromEntries(names.map((name) => [name, String(headers[name])]));
  }

  /** An upstream with no health action counts as healthy: it has answered. */
  private isHealthy({ signal, metadata }: InvokeOptions): Promise<boolean> {
    const health = checkHealth(this.upstream, { signal, metadata, timeout: HEALTH_TIMEOUT });
    return health.catch((error: SocketyError) => error.code === 'NOT_IMPLEMENTED');
  }
}

async function outcomeOf(call: Request, action: string, options: InvokeOptions, wantsBytes: boolean): Promise<Outcome> {
  const response = await call.response();
  if (wantsBytes && typeof response !== 'number' && response.stream === null) return { kind: 'parts', response };
  return readOutcome(call, action, options).catch(explainUnreadable);
}

/** A request listener, for `node:http` or Express, that turns `POST /<action>` into a call on a connection or pool. */
export function createGateway(
  upstream: Sender,
  options: GatewayOptions,
): (request: IncomingMessage, response: ServerResponse) => void {
  if (typeof upstream?.send !== 'function')
    throw misuse('createGateway() takes a connection or a pool, then its options');
  const gateway = new Gateway(upstream, resolveOptions(options));
  return (request, response) => void gateway.serve(request, response);
}
