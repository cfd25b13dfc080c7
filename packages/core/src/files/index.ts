export { IncomingTransfer, type IncomingTransferEvents } from './receive/incoming-transfer.js';
export { FileReceiver, type FileReceiverEvents, type FileReceiverOptions } from './receive/receiver.js';
export { type EntryResult, type Failure, IncompleteTransferError, type Progress, type Report } from './report.js';
export type { SendFilesOptions } from './send/options.js';
export { sendFiles } from './send/send-files.js';
