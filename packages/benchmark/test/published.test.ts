import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { plan } from '../dist/plan.js';
import { Publication } from '../dist/published/publication.js';

const PROJECT = join(__dirname, '../../..');
const namesOf = (heats) =>
  heats.flatMap(({ scenario, suites }) => suites.map(({ name }) => `${name}/${scenario.name}`));

function project(readme) {
  const root = mkdtempSync(join(tmpdir(), 'bench-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, 'docs'));
  cpSync(join(PROJECT, 'docs/benchmarks.md'), join(root, 'docs/benchmarks.md'));
  writeFileSync(join(root, 'README.md'), readme);
  return root;
}

it('publishes only rows that can run', { timeout: 60_000 }, async () => {
  const published = namesOf((await Publication.open(PROJECT, [])).heats);
  const able = await plan((suite, scenario) => published.includes(`${suite.name}/${scenario.name}`));
  expect(published).toContain('sockety/overload-10x');
  expect(namesOf(able)).toEqual(published);
});

it('measures and rewrites only the tables that it is asked for', async () => {
  const other = '<!-- bench:topics -->\nkept\n<!-- /bench -->\n';
  const root = project(`Before\n<!-- bench:pool -->\nold\n<!-- /bench -->\n${other}`);
  const publication = await Publication.open(root, ['pool']);
  expect(namesOf(publication.heats)).toEqual(['sockety/code', 'sockety-pool/code']);

  const measurement = { qps: 1_234_567, client: { cpu: 1 }, server: { cpu: 1 } };
  const rows = [
    { suite: 'sockety', result: { figure: 1_234_567, successRate: 1, measurement } },
    { suite: 'sockety-pool', error: 'It broke' },
  ];
  await publication.write({ machine: {}, settings: {}, tables: [{ scenario: 'code', rows }] });
  const readme = readFileSync(join(root, 'README.md'), 'utf8');
  expect(readme).toMatch(/^Before\n<!-- bench:pool -->\n\n\|/);
  expect(readme).toMatch(/\| A connection \| 1,230,000 \| +1\.0× \| +1\.62 \|\n\| A pool +\| +failed \|/);
  expect(readme.endsWith(`|\n\n<!-- /bench -->\n${other}`)).toBe(true);
});

it('refuses a marker that names no table', async () => {
  const root = project('<!-- bench:nothing -->\n<!-- /bench -->\n');
  await expect(Publication.open(root, [])).rejects.toThrow('no table named "nothing"');
});
