// Pools dial WebSockets, so this code is in the main entry. `sockety/websocket` takes it from there, and holds no copy.
export { connectWebSocket } from './connect-websocket.js';
export { WebSocketLink } from './websocket-link.js';
