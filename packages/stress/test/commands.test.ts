import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';

const CORE = join(__dirname, '../../core/dist/index.js');

/** Runs a command in its own process, since a simulation takes over the clock. `sabotage` runs first. */
function run(command: string, args: string[], sabotage = '') {
  const script = join(__dirname, `../dist/${command}.js`);
  const options = ['--import', `data:text/javascript,${encodeURIComponent(sabotage)}`];
  return spawnSync(process.execPath, [...options, script, ...args], { encoding: 'utf8', timeout: 25_000 });
}

/** Code that replaces a method of the core as its bundle loads. The replacement can call `original`. */
const replacing = (method: string, replacement: string) => {
  const [owner, name] = method.split('.');
  const patch = `;{ const original = ${owner}.prototype.${name}; ${owner}.prototype.${name} = ${replacement}; }`;
  return `import Module from 'node:module';
    const compile = Module.prototype._compile;
    Module.prototype._compile = function (code, file, ...rest) {
      const patch = file === ${JSON.stringify(CORE)} ? ${JSON.stringify(`\n${patch}`)} : '';
      return compile.call(this, code + patch, file, ...rest);
    };`;
};

describe('the simulation', () => {
  test('finds nothing wrong with the core', () => {
    const { stdout, status } = run('simulate', ['--seeds', '300']);
    expect(stdout).toMatch(/^300 seeds from 1 in .* all passed$/m);
    expect(status).toBe(0);
  });

  test('repeats itself from a seed', () => {
    const counts = () => run('simulate', ['--seed', '700', '--seeds', '20']).stdout.replace(/ in [\d.]+ s/, '');
    expect(counts()).toBe(counts());
  });

  test.each([
    ['lost budget', replacing('FlowControl.release', 'function (size) { this.held -= size; }'), /lost byte budget/],
    ['a lost channel', replacing('Channels.release', 'function () {}'), /taken channels/],
    [
      'a quota that a close leaves taken',
      replacing('ServerCalls.setWeight', 'function (...given) { if (!this.closedBy) original.apply(this, given); }'),
      /once closed, share of inputs/,
    ],
    [
      'a request that outlives its release',
      replacing('ServerCall.onRelease', 'function () {}'),
      /calls on the handler's side/,
    ],
    ['lost ends', replacing('InboundPart.onEnd', 'function () {}'), /never settled/],
    [
      'a changed byte',
      replacing('InboundPart.onBytes', 'function (bytes) { original.call(this, Buffer.from(bytes).reverse()); }'),
      /wrong bytes/,
    ],
    [
      'a false promise that a retry is safe',
      replacing('ClientCalls.close', 'function (error) { original.call(this, error, 0); }'),
      /marked as never handled/,
    ],
  ])('catches %s, and names the seed', (_name, sabotage, finding) => {
    const { stdout, status } = run('simulate', ['--seeds', '30'], sabotage);
    expect(stdout).toMatch(finding);
    expect(stdout).toMatch(/npm run simulate -- --seed \d+/);
    expect(status).toBe(1);
  });

  test('refuses a bad option', () => {
    const { stderr, status } = run('simulate', ['--time', 'soon']);
    expect(stderr).toContain('--time takes a duration');
    expect(status).toBe(2);
  });
});

describe('the fuzzer', () => {
  test('gets only frames and protocol errors from the core', () => {
    const { stdout, status } = run('fuzz', ['--seeds', '200']);
    expect(stdout).toContain('sessions: PROTOCOL_ERROR');
    expect(stdout).toMatch(/^200 seeds from 1 in .* all passed$/m);
    expect(status).toBe(0);
  });

  test('catches a session that trusts an id from its peer', () => {
    const trusting = 'function (id, code) { this.to.clientCalls.table.find(id).onReply(code); }';
    const { stdout, status } = run('fuzz', ['--seeds', '30'], replacing('FrameRouter.fastReply', trusting));
    expect(stdout).toContain('the server failed: TypeError');
    expect(status).toBe(1);
  });
});

test('the soak survives peers that are killed', () => {
  const { stdout, status } = run('soak', ['--time', '2s']);
  expect(stdout).toMatch(/processes killed[\s\S]*Passed/);
  expect(status).toBe(0);
});
