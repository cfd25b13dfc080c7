// Method calls on an object in another process, over anything that carries JSON messages.

export interface Request {
  method: string;
  args: unknown[];
}

export type Reply = { result?: unknown; error?: undefined } | { error: string };

/** What a worker says when it has passed the limit that its scenario set. */
export const OUT_OF_MEMORY = 'out of memory';

type Methods<Api> = { [Name in keyof Api]: (...args: never[]) => unknown };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export async function answer<Api extends Methods<Api>>(api: Api, { method, args }: Request): Promise<Reply> {
  try {
    if (!Object.hasOwn(api, method)) throw new Error(`There is no method named ${JSON.stringify(method)}`);
    return { result: await api[method as keyof Api](...(args as never[])) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** The calling end, for one call at a time. An error from the other end ends the link. */
export class Link<Api extends Methods<Api>> {
  /** Rejects when the link ends. */
  readonly failure: Promise<never>;
  private reject!: (error: Error) => void;
  private resolveCall: ((result: never) => void) | undefined;

  constructor(
    private readonly name: string,
    private readonly send: (request: Request) => void,
  ) {
    this.failure = new Promise((_, reject) => {
      this.reject = reject;
    });
    // Links also end when nobody waits for them any more.
    this.failure.catch(() => {});
  }

  call<Name extends keyof Api & string>(
    method: Name,
    ...args: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    const reply = new Promise<never>((resolve) => {
      this.resolveCall = resolve;
      this.send({ method, args });
    });
    return Promise.race([this.failure, reply]);
  }

  receive(reply: Reply): void {
    if (reply.error === undefined) this.resolveCall?.(reply.result as never);
    else this.fail(reply.error);
  }

  fail(reason: string): void {
    this.reject(new Error(`${this.name}: ${reason}`));
  }
}
