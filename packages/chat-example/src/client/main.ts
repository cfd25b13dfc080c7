import { parseArgs } from 'node:util';
import { createPool } from 'sockety';
import { DEFAULT_ADDRESS, readOptional, run, userPath } from '../program.js';
import { Chat } from './chat.js';

const USAGE =
  'Usage: npm run chat -- [host:port | tls://host:port] [--name <name>] [--ca <file>] [--downloads <folder>]';

run(async () => {
  const { values, positionals } = parseArgs({
    options: {
      name: { type: 'string', default: 'guest' },
      ca: { type: 'string' },
      downloads: { type: 'string', default: 'chat-downloads' },
      help: { type: 'boolean', short: 'h' },
    },
    allowPositionals: true,
  });
  if (values.help) return console.log(USAGE);
  const ca = readOptional(values.ca);
  const [address = DEFAULT_ADDRESS] = positionals;
  const pool = createPool(ca && !address.includes('://') ? `tls://${address}` : address, { ca });
  const chat = new Chat(pool, values.name, userPath(values.downloads));
  process.on('SIGINT', () => chat.quit()).on('SIGTERM', () => chat.quit());
  process.stdout.on('error', () => chat.quit());
  await chat.run();
});
