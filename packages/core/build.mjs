// Builds the package: types by the compiler, and code as one bundle for each entry, so that it starts quickly and
// holds protocol-spec, which is not published by itself.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(dirname(fileURLToPath(import.meta.url)));

const manifest = JSON.parse(readFileSync('../../package.json', 'utf8'));
const subpaths = Object.keys(manifest.exports).filter((name) => /^\.\/\w+$/.test(name));
const entries = ['index', ...subpaths.map((name) => `${name.slice(2)}/index`)];

const pathFrom = (file, target) => `./${relative(dirname(file), target).replaceAll('\\', '/')}`;

function buildTypes() {
  const compiler = spawnSync(process.execPath, ['../../node_modules/typescript/bin/tsc', '--emitDeclarationOnly'], {
    stdio: 'inherit',
  });
  if (compiler.status !== 0) process.exit(1);
  for (const name of readdirSync('dist', { recursive: true }).filter((each) => each.endsWith('.d.ts'))) {
    const file = join('dist', name);
    const spec = pathFrom(file, '../../protocol-spec/dist/index.js');
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('@sockety/protocol-spec', spec));
  }
}

const common = {
  bundle: true,
  platform: 'node',
  target: 'node18',
  conditions: ['source'],
  external: [...Object.keys(manifest.dependencies), ...Object.keys(manifest.peerDependencies)],
  logLevel: 'warning',
};

/** CommonJS, so that `import` and `require` share one copy. An entry loads the others that it uses, and holds none. */
function buildEntry(entry) {
  const outfile = `dist/${entry}.js`;
  const shareEntries = ({ onResolve }) =>
    onResolve({ filter: /^\..*index\.js$/ }, ({ path, resolveDir }) => {
      const other = entries.find((each) => resolve(`src/${each}.js`) === resolve(resolveDir, path));
      return other && { path: pathFrom(outfile, `dist/${other}.js`), external: true };
    });
  const plugins = [{ name: 'share-entries', setup: shareEntries }];
  return build({
    ...common,
    entryPoints: [`src/${entry}.ts`],
    outfile,
    format: 'cjs',
    define: { IS_ES_MODULE: 'false' },
    plugins,
  });
}

/** For bundlers, whose ES modules cannot hold a `require` of Node's own modules. */
function buildModules() {
  const entryPoints = entries.map((entry) => `src/${entry}.ts`);
  return build({
    ...common,
    entryPoints,
    outdir: 'dist/esm',
    format: 'esm',
    define: { IS_ES_MODULE: 'true' },
    splitting: true,
    outExtension: { '.js': '.mjs' },
  });
}

rmSync('dist', { recursive: true, force: true });
buildTypes();
await Promise.all([...[...entries, 'cli/main'].map(buildEntry), buildModules()]);
