import { createClient } from 'sockety';
import { connectWebSocket } from 'sockety/websocket';
import { rows } from './contract.js';

async function main(): Promise<string> {
  const client = createClient(rows, connectWebSocket('/s'));
  let last = '';
  for await (const row of client.rename(Array.from({ length: 500 }, (_, id) => ({ id, name: 'row' })))) last = row.name;
  return `${await client.add([1, 2])} ${last}`;
}

main().then((result) => {
  document.title = result;
});
