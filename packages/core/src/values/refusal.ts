import { describe, misuse, type SocketyError } from '../errors.js';

const MAX_SHOWN_STEPS = 24;
const MAX_SHOWN_KEY = 64;

/** Why a value cannot be sent. It gathers its path while the writer unwinds, so a success pays nothing for one. */
export class Refusal {
  /** From the root inwards: each container, and the step taken from it. */
  private readonly steps: { from: object; step: string }[] = [];

  constructor(
    private readonly reason: string,
    private readonly cause?: unknown,
  ) {}

  /** Whatever was thrown, perhaps by a getter or a `toJSON`, as a refusal. */
  static of(thrown: unknown): Refusal {
    return thrown instanceof Refusal ? thrown : new Refusal(`reading it failed: ${describe(thrown)}`, thrown);
  }

  /** It was met at this index or key of `from`. */
  at(from: object, key: string | number): this {
    if (typeof key === 'number') return this.after(from, `[${key}]`);
    const isName = key.length <= MAX_SHOWN_KEY && /^[a-z_$][\w$]*$/i.test(key);
    return this.after(from, isName ? `.${key}` : `[${quote(key)}]`);
  }

  /** It was met in the value of a Map's entry. */
  atEntry(from: object, key: unknown, index: number): this {
    if (typeof key === 'string') return this.after(from, `.get(${quote(key)})`);
    return this.after(from, typeof key === 'number' ? `.get(${key})` : `.values()[${index}]`);
  }

  after(from: object, step: string): this {
    this.steps.unshift({ from, step });
    return this;
  }

  toError(root: string): SocketyError {
    // A cycle is noticed only after some turns, so the path is cut where it first comes back.
    const containers = this.steps.map(({ from }) => from);
    const repeat = containers.findIndex((from, i) => containers.indexOf(from) < i);
    const steps = (repeat < 0 ? this.steps : this.steps.slice(0, repeat)).map(({ step }) => step);
    const path = steps.slice(0, MAX_SHOWN_STEPS).join('') + (steps.length > MAX_SHOWN_STEPS ? '…' : '');
    return misuse(`${root}${path} cannot be sent: ${this.reason}`, this.cause);
  }
}

function quote(key: string): string {
  return JSON.stringify(key.length > MAX_SHOWN_KEY ? `${key.slice(0, MAX_SHOWN_KEY)}…` : key);
}
