import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { startNode } from '../support/processes.js';

const PATIENCE = { timeout: 20_000 };

test.each(['moleculer', 'moleculer-next'])(
  'three brokers of %s find each other over mutual TLS, work, and outlive their seed',
  async (version) => {
    const { ca, issue } = await createAuthority();
    const common = { ca, ...(await issue()), requestCert: true, listen: 'tls://127.0.0.1:0' };
    async function start(nodeID: string, seeds: string[]) {
      const settings = { version, nodeID, transporter: { ...common, seeds } };
      const program = startNode([join(import.meta.dirname, 'node.cjs'), JSON.stringify(settings)]);
      async function ask(...command: unknown[]) {
        program.child.stdin.write(`${JSON.stringify(command)}\n`);
        return JSON.parse(await program.nextLine());
      }
      return { ...program, ask, address: await program.nextLine() };
    }
    const a = await start('a', []);
    const [b, c] = await Promise.all([start('b', [a.address]), start('c', [a.address])]);
    for (const node of [a, b, c])
      await expect.poll(async () => (await node.ask('providers')).sort(), PATIENCE).toEqual(['a', 'b', 'c']);

    expect([await b.ask('call', 'test.name', 'c'), await a.ask('call', 'test.name', 'b')]).toEqual(['c', 'b']);
    expect(await b.ask('streams', 'c')).toEqual([true, [{ n: 1 }, { n: 2 }]]);
    expect(await b.ask('objects', 'c')).toBe(2000);
    expect(await b.ask('abandon', 'c')).toContain('destroyed before its end');

    await b.ask('broadcast', 'all');
    await b.ask('emit', 'one');
    const heard = [];
    for (const node of ['a', 'b', 'c']) heard.push(...(await b.ask('call', 'test.heard', node)));
    expect(heard.sort()).toEqual(['all', 'all', 'all', 'one']);

    expect(await b.ask('kill', 'a', a.child.pid)).toEqual([
      'REQUEST_REJECTED',
      expect.stringMatching(/closed|lost|cut/),
    ]);
    expect((await b.ask('providers')).sort()).toEqual(['b', 'c']);
    expect(await b.ask('call', 'test.name', 'c')).toBe('c');

    for (const node of [b, c]) node.child.stdin.end();
    for (const node of [b, c]) expect([await node.exited, node.output.stderr]).toEqual([0, '']);
  },
  60_000,
);
