import { type Channel, channel } from 'node:diagnostics_channel';

/** docs/observability.md lists what each channel publishes. */
export const diagnostics: Record<'open' | 'close' | 'send' | 'receive' | 'error', Channel> = {
  open: channel('sockety:connection:open'),
  close: channel('sockety:connection:close'),
  send: channel('sockety:message:send'),
  receive: channel('sockety:message:receive'),
  error: channel('sockety:handler:error'),
};
