import { Queue } from '../support/queue.js';
import type { Reply } from './reply.js';

/** So that a caller who reads replies slowly cannot be sent enough of them to take every channel. */
const MAX_UNDER_WAY = 512;

/** A response, or the writing of a fast reply or a failure. */
export type Answer = Reply | (() => void);

function account(answer: Answer, sign: 1 | -1): void {
  if (typeof answer !== 'function') answer.session.outbound.account(answer, sign);
}

/** Keeps the replies to one message in order, once one of them could not leave at once. */
export class ReplyLine {
  private readonly answers = new Queue<Answer>();
  /** Responses that wait for a channel, or hold one for a payload or files. */
  private readonly unfinished = new Set<Reply>();
  private blocker: Reply | null = null;
  private advancing = false;

  push(answer: Answer): void {
    this.answers.push(answer);
    account(answer, 1);
    this.advance();
  }

  /** Notes how far a response has got, and lets those behind it follow. */
  track(reply: Reply): void {
    if (reply.waiting) this.blocker = reply;
    else if (this.blocker === reply) this.blocker = null;
    if (reply.transfer !== null && !reply.hasStream) this.unfinished.add(reply);
    else this.unfinished.delete(reply);
    this.advance();
  }

  private get canAdvance(): boolean {
    const next = this.answers.peek();
    if (next === undefined || this.blocker !== null) return false;
    return typeof next === 'function' || this.unfinished.size < MAX_UNDER_WAY;
  }

  private advance(): void {
    if (this.advancing) return;
    this.advancing = true;
    while (this.canAdvance) {
      const answer = this.answers.shift() as Answer;
      account(answer, -1);
      if (typeof answer === 'function') answer();
      else if (answer.error === null) answer.dispatch();
    }
    this.advancing = false;
  }
}
