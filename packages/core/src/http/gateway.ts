import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import { misuse } from '../errors.js';
import { checkHealth, type Metadata, type Sender, type SocketyError } from '../index.js';
import { prefersBytes } from './accept.js';
import { allowList } from './allow-list.js';
import { kindOfBody } from './body-kind.js';
import { clientOf, type HttpRequest } from './client.js';
import { busy, HttpError, toHttpError } from './http-error.js';
import { type GatewayOptions, resolveOptions, type Settings } from './options.js';
import { JsonBody } from './request-body.js';
import { Responder } from './responder.js';
import { Room } from './room.js';
import { actionOf } from './target.js';
import { Upload } from './upload.js';
import { UpstreamCall } from './upstream-call.js';

/** Probes commonly give up after a second or two, and should get an answer before they do. */
const HEALTH_TIMEOUT = 900;
/** Node reads pipelined requests without end, until answers pile up behind the first. Refusals make them. */
const MAX_PIPELINED = 1024;

export type GatewayListener = (
  request: IncomingMessage | Http2ServerRequest,
  response: ServerResponse | Http2ServerResponse,
) => void;

function wrongMethod(allow: string): HttpError {
  return new HttpError(405, 'METHOD_NOT_ALLOWED', `This path takes ${allow}`, { headers: { allow } });
}

class Gateway {
  private readonly allows: (action: string) => boolean;
  private readonly memory: Room;
  private readonly uploads: Room;

  constructor(
    private readonly upstream: Sender,
    private readonly settings: Settings,
  ) {
    this.allows = allowList(settings.allow);
    this.memory = new Room(settings.maxBufferedBytes);
    this.uploads = new Room(settings.maxUploads);
  }

  async serve(request: HttpRequest, response: ServerResponse): Promise<void> {
    const client = clientOf(request);
    const { signal } = client;
    const responder = new Responder(request, response, this.memory, this.settings.heartbeatInterval, signal);
    try {
      if (++client.requests > MAX_PIPELINED) throw busy(`${MAX_PIPELINED} pipelined requests`);
      const action = actionOf(request);
      await (action === 'healthz'
        ? this.health(request, responder, signal)
        : this.call(action, request, responder, signal));
    } catch (error) {
      if (signal.aborted || request.socket.destroyed) return;
      const failure = toHttpError(error);
      responder.fail(failure);
      if (failure.cause !== undefined) void this.report(failure.cause);
    } finally {
      client.requests--;
    }
  }

  private async call(action: string, request: HttpRequest, responder: Responder, signal: AbortSignal): Promise<void> {
    if (!this.allows(action)) throw new HttpError(404, 'NOT_FOUND', `No action ${JSON.stringify(action)} is exposed`);
    if (request.method !== 'POST') throw wrongMethod('POST');
    const { settings } = this;
    const { timeout, codec, maxItemSize } = settings;
    const kind = kindOfBody(request);
    const body =
      kind === 'bytes'
        ? new Upload(request, settings, this.uploads, signal)
        : new JsonBody(request, kind, settings, this.memory);
    const options = { signal, metadata: this.metadataOf(request), timeout, codec };
    const wantsBytes = prefersBytes(request.headers.accept) ?? kind === 'bytes';
    const call = new UpstreamCall(this.upstream, body, wantsBytes, maxItemSize);
    try {
      await body.arrive();
      await call.run(action, options, (answer) => responder.answer(answer, action));
    } finally {
      call.finish();
    }
  }

  /** An upstream with no health action counts as healthy: it has answered. */
  private async health(request: HttpRequest, responder: Responder, signal: AbortSignal): Promise<void> {
    if (request.method !== 'GET' && request.method !== 'HEAD') throw wrongMethod('GET, HEAD');
    const health = checkHealth(this.upstream, { signal, metadata: this.metadataOf(request), timeout: HEALTH_TIMEOUT });
    const healthy = await health.catch((error: SocketyError) => error.code === 'NOT_IMPLEMENTED');
    await responder.json(healthy ? 200 : 503, { healthy });
  }

  private metadataOf({ headers }: HttpRequest): Metadata | undefined {
    const names = this.settings.headers.filter((name) => Object.hasOwn(headers, name));
    return names.length === 0 ? undefined : Object.fromEntries(names.map((name) => [name, String(headers[name])]));
  }

  /** A client can cause the call, so a fault in `onError` must not end the process. */
  private async report(error: unknown): Promise<void> {
    try {
      await this.settings.onError(error);
    } catch (fault) {
      console.error("sockety: the gateway's onError failed:", fault);
    }
  }
}

/** A request listener, for `node:http`, `node:http2` or Express, that turns `POST /<action>` into a call. */
export function createGateway(upstream: Sender, options: GatewayOptions): GatewayListener;
export function createGateway(upstream: Sender, options: GatewayOptions, ...extra: unknown[]): GatewayListener {
  if (typeof upstream?.send !== 'function' || extra.length > 0)
    throw misuse('createGateway() takes a connection or a pool, then its options');
  const gateway = new Gateway(upstream, resolveOptions(options));
  return (request, response) => void gateway.serve(request as HttpRequest, response as ServerResponse);
}
