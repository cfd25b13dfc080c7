export { createGateway, type GatewayListener } from './gateway.js';
export type { GatewayOptions } from './options.js';
