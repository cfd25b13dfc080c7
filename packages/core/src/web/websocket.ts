// `sockety/websocket` in a browser.
export { connectWebSocket, type WebSocketOptions } from './connect.js';
