/** Bundles src into dist. The command starts often, so what it seldom needs is kept in files of their own. */

import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { compileFunction, Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { build } from 'esbuild';
import { inkForServers } from './ink-for-servers.mjs';
import { LIBRARIES, librariesOnDemand, libraryBundle } from './server-libraries.mjs';
import { yargsOnDemand } from './yargs-on-demand.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  minifySyntax: true,
  // jsonc-parser's main build loads its parts at run time.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js', 'string-width': './src/ui/chrome/ink-width.ts' },
  metafile: true,
  legalComments: 'none',
  logLevel: 'warning',
  // Development React is four times slower to start, and leaks.
  define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"' },
};

const LAZY_MODULES = ['help', 'check-commands', 'run-verb', 'detach-matcher', 'force-restart'];

const IMAGE_DECODERS = {
  png: '@jsquash/png/codec/pkg/squoosh_png_bg.wasm',
  jpeg: '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm',
};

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

/** Runs src/cli/first-words.ts now, and bundles the values that it exports in place of the tables that they come from. */
const precomputedFirstWords = {
  name: 'precomputed-first-words',
  setup(bundler) {
    bundler.onLoad({ filter: /\/cli\/first-words\.ts$/ }, async ({ path }) => {
      const { outputFiles } = await build({
        ...common,
        entryPoints: [path],
        format: 'cjs',
        write: false,
        plugins: [yargsOnDemand({ printsHelp: false })],
      });
      const module = {};
      compileFunction(outputFiles[0].text, ['module', 'require'])(module, createRequire(import.meta.url));
      const values = Object.entries(module.exports);
      return { contents: values.map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`).join('\n') };
    });
  },
};

/** Those that are not in a package's licence file. */
const OTHER_NOTICES = {
  '@jsquash/jpeg': (read) => read('codec/LICENSE.codec.md'),
  '@jsquash/png': (read) => read('codec/LICENSE.codec.md'),
  omggif: (read) =>
    read('omggif.js')
      .split('\n\n')[0]
      .replace(/^\/\/ ?/gm, ''),
};

function licenseNotices(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  return [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    const file = readdirSync(join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
    const read = (path) => readFileSync(join(root, folder, path), 'utf8').trim();
    const texts = [file && read(file), OTHER_NOTICES[name]?.(read)].filter(Boolean);
    return `${name} ${version} (${license})\n\n${texts.join('\n\n')}\n`;
  });
}

/** As src/mux/server/loader.ts reads it. Every function is compiled now, and the flag is put back since V8 checks it. */
function writeWithCodeCache(path, text) {
  // One character in a pattern would make V8 keep the whole source at two bytes each.
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const source = Buffer.from(text.replace(/[^\0-\x7f]/g, escaped));
  writeFileSync(path, source);
  setFlagsFromString('--no-lazy');
  const script = new Script(source.toString('latin1'), { filename: path });
  setFlagsFromString('--lazy');
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32LE(crc32(source));
  writeFileSync(`${path}.cache`, Buffer.concat([checksum, script.createCachedData()]));
}

/** One function expression, which src/mux/server/loader.ts calls. */
async function buildForServer(name, options) {
  const result = await build({
    ...common,
    ...options,
    format: 'cjs',
    supported: { 'dynamic-import': false },
    banner: { js: '(function (require, module, loadLibrary) {' },
    footer: { js: '})' },
    write: false,
  });
  writeWithCodeCache(join(dist, `server-${name}.js`), result.outputFiles[0].text);
  return result;
}

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
const results = await Promise.all([
  build({
    ...common,
    entryPoints: {
      cli: 'src/cli/main.ts',
      installer: 'src/cli/installer-process.ts',
      'transcript-reader': 'src/cli/transcript-reader.ts',
      'worktree-files': 'src/cli/worktree-files.ts',
      'demo-owner': 'src/cli/demo/owner.ts',
      'stand-in': 'src/cli/demo/stand-in.ts',
      highlighter: 'src/cli/highlighter.ts',
      server: 'src/mux/server/loader.ts',
      ...Object.fromEntries(LAZY_MODULES.map((name) => [name, `src/cli/${name}.ts`])),
    },
    outdir: dist,
    outExtension: { '.js': '.cjs' },
    define: { ...common.define, SERVER_LIBRARIES: JSON.stringify(Object.keys(LIBRARIES)) },
    // Node starts CommonJS several milliseconds sooner, as long as nothing wakes its module loader.
    format: 'cjs',
    supported: { 'dynamic-import': false },
    plugins: [lazyModules, precomputedFirstWords, yargsOnDemand({ printsHelp: true })],
  }),
  build({
    ...common,
    entryPoints: ['src/cli/image-codec.ts'],
    outfile: join(dist, 'image-codec.cjs'),
    format: 'cjs',
    // The decoders would look for their WebAssembly beside this address, but they are given it.
    define: { ...common.define, 'import.meta.url': '"file:///"' },
    logOverride: { 'assign-to-define': 'silent' },
  }),
  buildForServer('bundle', { entryPoints: ['src/mux/server/main.ts'], plugins: [librariesOnDemand] }),
  ...Object.keys(LIBRARIES).map((name) =>
    buildForServer(name, { ...libraryBundle(name), plugins: [inkForServers, yargsOnDemand({ printsHelp: false })] }),
  ),
]);
for (const [format, file] of Object.entries(IMAGE_DECODERS))
  copyFileSync(join(root, 'node_modules', file), join(dist, `image-${format}.wasm`));
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), licenseNotices(inputs).join(`\n${'-'.repeat(80)}\n\n`));
