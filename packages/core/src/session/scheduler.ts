import { SocketyError } from '../errors.js';
import { MAX_OPEN_WEIGHT } from '../protocol.js';
import { Queue } from '../support/queue.js';
import { Channels } from './channels.js';
import type { Departure } from './departure.js';
import type { Session } from './session.js';
import { Transfer } from './transfer.js';

/** The part of the byte budget that transfers leave to small messages. */
const RESERVED_BUDGET = 1024 * 1024;
/** Slices are gathered into writes of this size. */
const BATCH_BYTES = 256 * 1024;
/** A fast reader never blocks the socket, so after this many bytes the event loop gets a turn. */
const TURN_BYTES = 2 * 1024 * 1024;

/** Shares the connection among the transfers under way: each in turn writes one slice. */
export class Scheduler {
  /** By the number of their head. */
  readonly transfers = new Map<number, Transfer>();
  readonly channels: Channels;
  private readonly round = new Queue<Transfer>();
  private readonly awaitingBudget = new Set<Transfer>();
  private openWeight = 0;
  private turnStart = 0;

  constructor(
    private readonly session: Session,
    channelCount: number,
  ) {
    this.channels = new Channels(channelCount);
  }

  get spareBudget(): number {
    return this.session.outbound.byteBudget - RESERVED_BUDGET;
  }

  get full(): boolean {
    return this.openWeight >= MAX_OPEN_WEIGHT;
  }

  /** Takes over a departure whose head was just written on the next free channel. */
  add(departure: Departure, headWeight: number): void {
    const { outbound } = this.session;
    const transfer = new Transfer(this, departure, this.channels.take(), headWeight);
    departure.transfer = transfer;
    this.transfers.set(departure.number, transfer);
    this.openWeight += headWeight;
    outbound.account(departure, 1);
  }

  remove(transfer: Transfer, reuseChannel: boolean): void {
    const { session, channels } = this;
    transfer.departure.transfer = null;
    this.transfers.delete(transfer.departure.number);
    this.awaitingBudget.delete(transfer);
    this.openWeight -= transfer.headWeight;
    session.outbound.account(transfer.departure, -1);
    if (reuseChannel) channels.release(transfer.channel);
    else channels.retire();
    if (channels.count > 0) session.output.schedule(false);
    else session.fail(new SocketyError('CONNECTION_CLOSED', "Aborted messages have used up the base peer's channels"));
  }

  wake(transfer: Transfer): void {
    if (transfer.scheduled) return;
    transfer.scheduled = true;
    this.round.push(transfer);
    this.session.output.schedule(false);
  }

  awaitBudget(transfer: Transfer): void {
    this.awaitingBudget.add(transfer);
  }

  onBudget(): void {
    if (this.spareBudget <= 0) return;
    for (const transfer of this.awaitingBudget) transfer.onBudget();
    this.awaitingBudget.clear();
  }

  /** Writes slices until the socket is full or nothing can move. Returns true if it stopped only to yield. */
  pump(): boolean {
    const { output } = this.session;
    while (this.round.length > 0 && !output.blocked) {
      if (output.bytesSent - this.turnStart >= TURN_BYTES) {
        this.turnStart = output.bytesSent;
        return true;
      }
      const transfer = this.round.shift() as Transfer;
      if (transfer.departure.transfer !== null && transfer.step()) {
        this.round.push(transfer);
        if (output.size >= BATCH_BYTES) output.flush();
      } else transfer.scheduled = false;
    }
    return false;
  }
}
