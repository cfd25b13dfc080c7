import { setTimeout as delay } from 'node:timers/promises';
import { CLIENT_HELP, withConnection } from '../client.js';
import { defineCommand, parseCount, parseDuration } from '../command.js';
import { ENDPOINT_OPTIONS, readEndpoint } from '../endpoint.js';
import { print } from '../terminal.js';

export const ping = defineCommand({
  summary: 'Measure the round trip to a server',
  usage: 'ping <address> [options]',
  help: `  --count <n>       how many times; 1 by default\n  --interval <time> between them; 1s by default\n${CLIENT_HELP}`,
  arity: [1, 1],
  options: { ...ENDPOINT_OPTIONS, count: { type: 'string', short: 'c' }, interval: { type: 'string' } },
  async run([address], values, stop) {
    const count = parseCount('--count', values.count) ?? 1;
    const interval = parseDuration('--interval', values.interval ?? '1s');
    await withConnection(readEndpoint(address, values), stop, async (connection) => {
      const closed = new AbortController();
      connection.once('close', () => closed.abort());
      for (let sent = 0; sent < count; sent++) {
        // If the wait is cut short, the next ping says why.
        if (sent > 0) await delay(interval, undefined, { signal: closed.signal }).catch(() => {});
        await print([`Reply from ${address} in ${(await connection.ping()).toFixed(2)} ms`], stop);
      }
    });
  },
});
