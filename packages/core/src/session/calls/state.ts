// The life of a request. The caller's side and the handler's side each keep one state, and both move by this table.

export const enum CallState {
  /** No reply yet. */
  Waiting,
  /** There has been a reply, and there may be more. */
  Answering,
  /** The caller takes no more replies, and nothing has failed. A one-way message begins here. */
  Released,
  /** The last reply has been made. */
  Ended,
  Failed,
}

export const enum CallEvent {
  Reply,
  LastReply,
  Release,
  Failure,
}

/** By state, and then by event. docs/architecture.md shows it. */
export const TRANSITIONS: Readonly<Record<CallState, readonly CallState[]>> = {
  [CallState.Waiting]: [CallState.Answering, CallState.Ended, CallState.Released, CallState.Failed],
  [CallState.Answering]: [CallState.Answering, CallState.Ended, CallState.Released, CallState.Failed],
  [CallState.Released]: [CallState.Released, CallState.Released, CallState.Released, CallState.Failed],
  [CallState.Ended]: [CallState.Ended, CallState.Ended, CallState.Ended, CallState.Failed],
  [CallState.Failed]: [CallState.Failed, CallState.Failed, CallState.Failed, CallState.Failed],
};

/** Whether replies are still taken. */
export const isOpen = (state: CallState): boolean => state <= CallState.Answering;
