import { MessageHandler } from 'sockety';
import type { Driver } from '../driver.js';
import { dial, driver as direct, serve } from './sockety.js';

export const driver: Driver = {
  ...direct,
  async front(listener, endpoint) {
    const upstream = await dial(endpoint);
    return serve(listener, () => new MessageHandler().action(':any', (message) => message.forward(upstream)));
  },
};
