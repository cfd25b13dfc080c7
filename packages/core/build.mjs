// Builds the package: types by the compiler, and code as one bundle for each entry, so that it starts quickly and
// holds protocol-spec, which is not published by itself.
import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(dirname(fileURLToPath(import.meta.url)));

const SPEC = '../../protocol-spec/dist';
const manifest = JSON.parse(readFileSync('../../package.json', 'utf8'));
const subpaths = Object.keys(manifest.exports).filter((name) => /^\.\/\w+$/.test(name));
const entries = ['index', ...subpaths.map((name) => `${name.slice(2)}/index`)];

const pathFrom = (file, target) => `./${relative(dirname(file), target).replaceAll('\\', '/')}`;

const declarationsIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.d.ts'))
    .map((name) => join(folder, name));

function rewrite(file, change) {
  writeFileSync(file, change(readFileSync(file, 'utf8')));
}

/** `spec` is where the declarations are to find those of protocol-spec. */
function buildTypes(project, folder, spec) {
  const compiler = ['../../node_modules/typescript/bin/tsc', '--project', project, '--emitDeclarationOnly'];
  if (spawnSync(process.execPath, compiler, { stdio: 'inherit' }).status !== 0) process.exit(1);
  for (const file of declarationsIn(folder))
    rewrite(file, (text) => text.replaceAll('@sockety/protocol-spec', pathFrom(file, `${spec}/index.js`)));
}

/** A page's types name nothing of Node: its streams are web streams, and its bytes are a Uint8Array. */
function buildBrowserTypes() {
  const folder = 'dist/browser/types';
  const spec = `${folder}/protocol-spec`;
  buildTypes('tsconfig.browser.json', folder, spec);
  renameSync(`${folder}/platform.browser.d.ts`, `${folder}/platform.d.ts`);
  rmSync(`${folder}/web/buffer.d.ts`);
  cpSync(SPEC, spec, { recursive: true, filter: (path) => !path.endsWith('.js') });
  for (const file of declarationsIn(folder)) rewrite(file, (text) => text.replace(/\bBuffer\b/g, 'Uint8Array'));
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
  // A test runner may refuse `import()` in CommonJS.
  const supported = { 'dynamic-import': false };
  const plugins = [{ name: 'share-entries', setup: shareEntries }];
  return build({
    ...common,
    entryPoints: [`src/${entry}.ts`],
    outfile,
    format: 'cjs',
    define: { IS_ES_MODULE: 'false' },
    supported,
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

/** What a page may do without. Each gets a file of its own, which a bundler leaves out whole if it is not used. */
const OPTIONAL = [
  'connection/draft',
  'routing/message-handler',
  'rpc/client',
  'rpc/contract',
  'topics/subscribe',
  'topics/topics',
  'web/create-pool',
];

function adaptToBrowser({ onResolve, onLoad }) {
  onResolve({ filter: /\/platform\.js$/ }, () => ({ path: resolve('src/web/platform.ts') }));
  // msgpackr tries `new Function`, which a content security policy would report. This is the change that makes its own
  // build without eval, but a bundler can drop nothing from that one.
  onLoad({ filter: /msgpackr[\\/]unpack\.js$/ }, ({ path }) => ({
    contents: readFileSync(path, 'utf8').replace('new Function(', 'new BlockedFunction('),
  }));
}

async function buildBrowser() {
  const { metafile } = await build({
    ...common,
    platform: 'browser',
    target: 'es2022',
    entryPoints: ['web/index', 'web/websocket', ...OPTIONAL].map((entry) => `src/${entry}.ts`),
    entryNames: '[name]',
    outdir: 'dist/browser',
    format: 'esm',
    splitting: true,
    inject: ['src/web/buffer.ts'],
    external: [],
    plugins: [{ name: 'browser', setup: adaptToBrowser }],
    metafile: true,
  });
  for (const [file, { entryPoint }] of Object.entries(metafile.outputs)) {
    if (OPTIONAL.some((entry) => entryPoint === `src/${entry}.ts`)) rmSync(file);
    // esbuild warns of an import that names nothing, when it finds one in a package with no side effects.
    else rewrite(file, (text) => text.replace(/^import "\.\/chunk-.*\n/gm, ''));
  }
  cpSync('../../node_modules/msgpackr/LICENSE', 'dist/browser/msgpackr.LICENSE');
  writeFileSync('dist/browser/package.json', JSON.stringify({ type: 'module', sideEffects: false }));
}

rmSync('dist', { recursive: true, force: true });
buildTypes('tsconfig.json', 'dist', SPEC);
buildBrowserTypes();
await Promise.all([...[...entries, 'cli/main'].map(buildEntry), buildModules(), buildBrowser()]);
