import { join } from 'node:path';
import { until } from '../../core/test/support/command.js';
import { HOST } from '../../core/test/support/connections.js';
import { ROOT, temporaryFolder } from '../../core/test/support/folders.js';
import { startNode } from '../../core/test/support/processes.js';

const program = (name: string) => join(ROOT, `packages/chat-example/dist/${name}/main.js`);

export async function startServer(port = 0, ...options: string[]) {
  const server = startNode([program('server'), `${HOST}:${port}`, ...options], { env: { TMPDIR: temporaryFolder() } });
  return { ...server, port: Number(/port (\d+)/.exec(await server.nextLine())?.[1]) };
}

/** Makes a client take its pipes for a terminal. */
const AS_TERMINAL = `--import=data:text/javascript,
  process.stdin.isTTY = true;
  Object.assign(process.stdout, { isTTY: true, columns: 80, hasColors: () => true });`;

export async function startClient(port: number, name: string, { args = [] as string[], terminal = false } = {}) {
  const cwd = temporaryFolder();
  const node = terminal ? [AS_TERMINAL] : [];
  const client = startNode([...node, program('client'), `${HOST}:${port}`, '--name', name, ...args], { cwd, env: {} });
  let seen = 0;
  /** Waits for text that comes after all that was waited for before. */
  const sees = async (text: string) => {
    await until(() => client.output.stdout.includes(text, seen));
    seen = client.output.stdout.indexOf(text, seen) + text.length;
  };
  await sees('You joined');
  return { ...client, cwd, sees, types: (keys: string) => client.child.stdin.write(keys) };
}
