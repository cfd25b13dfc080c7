export type { TransporterOptions } from './options.js';
export { SocketyTransporter } from './transporter.js';
