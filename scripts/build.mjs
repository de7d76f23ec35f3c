/** Bundles src into dist. The command starts often, so what it seldom needs is kept in files of their own. */
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  minifySyntax: true,
  // jsonc-parser's main build loads its parts at run time.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  metafile: true,
  legalComments: 'none',
  logLevel: 'warning',
  // Development React is four times slower to start, and leaks.
  define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"' },
};

/** Ink remembers every string that it has ever measured or wrapped, and a server runs for weeks. */
const INK_CACHES = {
  'measure-text.js': ['cache.set(text, dimensions);', 'if (cache.size >= 512) cache.clear(); $&'],
  'wrap-text.js': ['cache[cacheKey] = wrappedText;', ''],
};

const inkForServers = {
  name: 'ink-for-servers',
  setup(bundler) {
    bundler.onLoad({ filter: /ink[\\/]build[\\/]devtools\.js$/ }, () => ({ contents: '' }));
    bundler.onLoad({ filter: /ink[\\/]build[\\/](measure|wrap)-text\.js$/ }, ({ path }) => {
      const [statement, replacement] = INK_CACHES[basename(path)];
      const source = readFileSync(path, 'utf8');
      if (!source.includes(statement)) throw new Error(`${path} has changed: check how it caches`);
      return { contents: source.replace(statement, replacement) };
    });
  },
};

const LAZY_MODULES = ['help', 'start-server', 'run-verb'];

const lazyModules = {
  name: 'lazy-modules',
  setup(bundler) {
    bundler.onResolve({ filter: /\.ts$/ }, ({ path, kind }) => {
      if (kind !== 'dynamic-import') return undefined;
      const name = basename(path, '.ts');
      if (!LAZY_MODULES.includes(name)) throw new Error(`${path} is imported lazily: add it to LAZY_MODULES`);
      return { path: `./${name}.cjs`, external: true };
    });
  },
};

function licenseNotices(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  return [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    const file = readdirSync(join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), 'utf8').trim() : ''}\n`;
  });
}

rmSync(dist, { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...common,
    entryPoints: {
      cli: 'src/cli/main.ts',
      ...Object.fromEntries(LAZY_MODULES.map((name) => [name, `src/cli/${name}.ts`])),
    },
    outdir: dist,
    outExtension: { '.js': '.cjs' },
    // Node starts CommonJS several milliseconds sooner, as long as nothing wakes its module loader.
    format: 'cjs',
    supported: { 'dynamic-import': false },
    plugins: [lazyModules],
  }),
  build({
    ...common,
    entryPoints: ['src/mux/server/main.ts'],
    outfile: join(dist, 'server.mjs'),
    format: 'esm',
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    plugins: [inkForServers],
  }),
]);
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), licenseNotices(inputs).join(`\n${'-'.repeat(80)}\n\n`));
