import { createServer } from 'node:http';
import { MessageHandler } from 'sockety';
import { createGateway } from 'sockety/http';
import type { Driver } from '../driver.js';
import { listen } from '../network.js';
import { checkout } from '../workload.js';
import { generate } from './autocannon.js';
import { dial, serve } from './sockety.js';

export const driver: Driver = {
  supports: ['json'],
  serve: (listener) => serve(listener, () => new MessageHandler().rpc('json', checkout)),
  async front({ address }, upstream) {
    return listen(createServer(createGateway(await dial(upstream), { allow: ['json'] })), address);
  },
  generate,
};
