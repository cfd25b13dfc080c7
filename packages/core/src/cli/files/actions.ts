/** What `sockety send` says to `sockety receive`, in this order. One connection carries one transfer. */
export enum Action {
  /** A call with the `Amount` to come, for the receiver's progress bar. */
  Begin = 'files/begin',
  /** A message with files, answered with a `Receipt` once each is saved or has failed. It may be repeated. */
  Save = 'files/save',
  /** The same, but each file is an empty placeholder, of which only the folder is kept. */
  Folders = 'files/folders',
  /** A call that tells a whole transfer from one that was cut off between two messages. */
  End = 'files/end',
}

export interface Receipt {
  failed: number;
  /** Why the first of them failed. */
  cause: string | null;
}

export function addReceipts(first: Receipt, second: Receipt): Receipt {
  return { failed: first.failed + second.failed, cause: first.cause ?? second.cause };
}

export function checkReceipt({ failed, cause }: Receipt): void {
  if (failed > 0) throw new Error(failed === 1 ? `${cause}` : `${failed} files were not saved. The first: ${cause}`);
}
