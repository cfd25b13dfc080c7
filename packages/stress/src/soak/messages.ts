/** A loopback port, or the path of a Unix socket. */
export type Address = number | string;

/** What a peer process is started with. */
export interface Assignment {
  readonly seed: number;
  /** The steady server's key and certificate. It alone speaks TLS. */
  readonly tls: { readonly key: string; readonly cert: string };
  readonly listen?: Address;
  readonly dial?: readonly Address[];
  /** The server that is never stopped. The connection to it must never fail. */
  readonly steadyAddress?: Address;
}

/** The bytes that a full collection left. */
export interface Memory {
  readonly heap: number;
  readonly buffers: number;
}

/** What a peer process tells the supervisor. */
export type Report =
  | { readonly kind: 'started'; readonly address?: Address }
  | { readonly kind: 'finding'; readonly text: string }
  | {
      readonly kind: 'progress';
      /** Since the last report. */
      readonly counts: Readonly<Record<string, number>>;
      readonly memory: Memory;
    };

/** Milliseconds after which an operation, or a process that says nothing, counts as hung. */
export const HANG_TIME = 20_000;
