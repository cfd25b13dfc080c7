import { checkHealth, listActions } from '../../index.js';
import { CLIENT_HELP, withConnection } from '../client.js';
import { defineCommand } from '../command.js';
import { ENDPOINT_OPTIONS, readEndpoint } from '../endpoint.js';
import { isNotImplemented } from '../failure.js';
import { print } from '../terminal.js';

function nullIfNotImplemented(error: unknown): null {
  if (isNotImplemented(error)) return null;
  throw error;
}

export const describe = defineCommand({
  summary: "Print a server's health and its actions",
  usage: 'describe <address> [options]',
  help: CLIENT_HELP,
  arity: [1, 1],
  options: ENDPOINT_OPTIONS,
  run: ([address], values, stop) =>
    withConnection(readEndpoint(address, values), stop, async (connection, options) => {
      const [healthy, actions] = await Promise.all([
        checkHealth(connection, options).catch(nullIfNotImplemented),
        listActions(connection, options).catch(nullIfNotImplemented),
      ]);
      await print([
        `health: ${healthy === null ? 'unknown' : healthy ? 'healthy' : 'unhealthy'}`,
        actions === null ? 'actions: not listed; handler.exposeActions() allows it' : 'actions:',
        ...(actions ?? []).map((action) => `  ${action}`),
      ]);
      if (healthy === false) throw new Error('The server reports that it is unhealthy');
    }),
});
