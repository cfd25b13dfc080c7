#!/usr/bin/env node
import { constants } from 'node:os';
import { toJson } from '../http/json.js';
import { RemoteError } from '../index.js';
import type { Command } from './command.js';
import { exitCodeOf, messageOf, UsageError } from './failure.js';
import { note, print, showStatus } from './terminal.js';

/** Each is loaded only when it is named, since start-up is much of the time of a short command. */
const COMMANDS: ReadonlyMap<string, () => Command> = new Map(
  Object.entries({
    call: () => (require('./commands/call.js') as typeof import('./commands/call.js')).call,
    send: () => (require('./commands/send.js') as typeof import('./commands/send.js')).send,
    receive: () => (require('./commands/receive.js') as typeof import('./commands/receive.js')).receive,
    ping: () => (require('./commands/ping.js') as typeof import('./commands/ping.js')).ping,
    describe: () => (require('./commands/describe.js') as typeof import('./commands/describe.js')).describe,
    decode: () => (require('./commands/decode.js') as typeof import('./commands/decode.js')).decode,
    gateway: () => (require('./commands/gateway.js') as typeof import('./commands/gateway.js')).gateway,
  }),
);

/** How long a command may take to clean up after a signal. A little more than a graceful close can. */
const GRACE = 12_000;

const help = (): string => `Usage: sockety <command> [arguments] [options]

${Array.from(COMMANDS, ([name, load]) => `  ${name.padEnd(10)}${load().summary}`).join('\n')}

An address is host:port, tcp://host:port, tls://host:port, unix:/path, or a ws:// or wss:// URL.
"sockety <command> --help" lists a command's options; "sockety --version" prints the version.`;

const isHelp = (arg: string): boolean => arg === '--help' || arg === '-h';

async function run([name, ...args]: string[], stop: AbortSignal): Promise<void> {
  if (name === '--version') return print([(require('../../../../package.json') as { version: string }).version]);
  if (name === 'help' || isHelp(name)) return args.length > 0 ? run([args[0], '-h'], stop) : print(help().split('\n'));
  const command = COMMANDS.get(name)?.();
  if (command === undefined) {
    const problem = name === undefined ? 'Name a command' : `There is no command "${name}"`;
    throw new UsageError(`${problem}: ${[...COMMANDS.keys()].join(', ')}. See sockety --help`);
  }
  if (!args.some(isHelp)) return command.run(args, stop);
  return print(`Usage: sockety ${command.usage}\n\n${command.summary}.\n\n${command.help}`.split('\n'));
}

function report(error: unknown): void {
  const details = error instanceof RemoteError && error.details !== undefined ? ` ${toJson(error.details)}` : '';
  note(`sockety: ${error instanceof RemoteError ? `${error.code}: ` : ''}${messageOf(error)}${details}`);
  process.exitCode = exitCodeOf(error);
}

const stopping = new AbortController();
let interruptedExit: number | undefined;

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  // A second signal does not cut the clean-up short, because npx passes on a Ctrl-C that has already arrived.
  process.on(signal, () => {
    interruptedExit = 128 + constants.signals[signal];
    stopping.abort();
    setTimeout(() => process.removeAllListeners(signal).kill(process.pid, signal), GRACE).unref();
  });
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has all that it wants, which is no failure.
  if (error.code !== 'EPIPE' && !stopping.signal.aborted) report(error);
  stopping.abort();
});
// With stderr gone there is nowhere left to report to, and the work can go on.
process.stderr.on('error', () => {});

run(process.argv.slice(2), stopping.signal)
  .catch((error: unknown) => {
    showStatus('');
    if (!stopping.signal.aborted) report(error);
    else if (interruptedExit !== undefined) process.exitCode = interruptedExit;
  })
  .finally(() => {
    // Output that a stalled reader has not taken would keep the process alive.
    if (stopping.signal.aborted) process.exit();
  });
