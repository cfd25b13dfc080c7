import { createCipheriv } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startCommand, startListener } from '../support/command.js';
import { temporaryFolder } from '../support/folders.js';
import { KiB, MiB } from '../support/traffic.js';
import { differences, digestOf, folderWith, list, startLink } from './support.js';

const SEED = Number(process.env.SEED ?? 15);
const RUNS = Number(process.env.RUNS ?? 2);
const FAULTS = [
  'cut',
  'kill sender',
  'interrupt sender',
  'kill receiver',
  'interrupt receiver',
  'change source',
] as const;

const plan = fc.record({
  small: fc.array(fc.integer({ min: 0, max: 4 * KiB }), { minLength: 300, maxLength: 300 }),
  large: fc.array(fc.integer({ min: 2 * MiB, max: 4 * MiB }), { minLength: 3, maxLength: 3 }),
  faults: fc.shuffledSubarray([...FAULTS], { minLength: FAULTS.length }),
  // Together less than the files, so that every fault strikes.
  gaps: fc.array(fc.integer({ min: 1, max: MiB }), { minLength: FAULTS.length, maxLength: FAULTS.length }),
});

const bytesFor = (key: number, size: number) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16, `${key},`), Buffer.alloc(16)).update(Buffer.alloc(size));

test.each(fc.sample(plan, { seed: SEED, numRuns: RUNS, unbiased: true }))(
  'cuts and kills at random points leave only whole files, and in the end the same tree (%#)',
  async ({ small, large, faults, gaps }) => {
    const names = [...large, ...small].map((_, i) => `tree/${i % 5}/${i % 3}/${i}`);
    const from = folderWith(Object.fromEntries([...large, ...small].map((size, i) => [names[i], bytesFor(i, size)])));
    for (const [i, name] of names.entries()) fs.chmodSync(join(from, name), [0o644, 0o755, 0o600][i % 3]);
    const versions = new Set(names.map((name) => name + digestOf(join(from, name))));
    const out = temporaryFolder();

    const link = await startLink(0);
    const receive = async () => {
      const listener = await startListener(['receive', ':0', '--out', out, '--overwrite']);
      link.target = Number(new URL(listener.address).port);
      return listener;
    };
    const send = () => startCommand(['send', `:${link.port}`, 'tree', '--retry=25s'], { cwd: from });
    let receiver = await receive();
    // Past the opening, before which a sender does not retry.
    let reached = link.holdAfter(KiB + gaps[0]);
    let sender = send();
    for (const [i, fault] of faults.entries()) {
      await Promise.race([reached, sender.exited.then(() => expect.unreachable(sender.output.stderr))]);
      const victim = fault === 'cut' ? null : fault.endsWith('receiver') ? receiver : sender;
      victim?.child.kill(fault.startsWith('interrupt') ? 'SIGINT' : 'SIGKILL');
      await victim?.exited;
      for (const name of list(out).filter((name) => /\/\d\/\d\/\d+$/.test(name)))
        expect(versions).toContain(name + digestOf(join(out, name)));

      if (fault === 'change source') {
        fs.writeFileSync(join(from, names[0]), bytesFor(-1, gaps[i]), { flag: 'r+' });
        versions.add(names[0] + digestOf(join(from, names[0])));
      }
      if (victim === receiver) receiver = await receive();
      link.cut();
      reached = link.holdAfter(KiB + (gaps[i + 1] ?? Number.POSITIVE_INFINITY));
      if (victim === sender) sender = send();
    }
    expect(await sender.exited, sender.output.stderr).toBe(0);
    expect(differences(from, out)).toEqual([]);
  },
  90_000,
);
