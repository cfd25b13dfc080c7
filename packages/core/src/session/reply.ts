import type { SocketyError } from '../errors.js';
import { FastReply, Uuid } from '../protocol.js';
import type { Content } from './content.js';
import { Departure } from './departure.js';
import type { Exchange } from './exchange.js';
import type { Written } from './output.js';

/** A response on its way out. */
export class Reply extends Departure {
  constructor(
    private readonly exchange: Exchange,
    content: Content,
    /** Whether an extended caller is to say when it takes no more replies. */
    wantsRelease: boolean,
  ) {
    super(exchange.session, content, Uuid.random(), exchange.id, wantsRelease);
  }

  get waiting(): boolean {
    return this.place !== null;
  }

  dispatch(): void {
    const { obstacle } = this.exchange;
    if (obstacle !== null) {
      this.fail(obstacle);
      return;
    }
    this.session.outbound.send(this);
    if (this.waiting) this.exchange.onReplyMoved(this);
  }

  override onStarted(): void {
    this.exchange.onReplyMoved(this);
  }

  override onFinished(batch: Written): void {
    super.onFinished(batch);
    this.exchange.onReplyMoved(this);
  }

  override fail(error: SocketyError): void {
    // The caller saw nothing of it, and must not be left waiting.
    if (this.number < 0 && this.error === null) this.exchange.writeFailure(error, FastReply.InternalError);
    super.fail(error);
    this.exchange.onReplyMoved(this);
  }
}
