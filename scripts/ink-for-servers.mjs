/** An esbuild plugin that fits Ink and Yoga to a server that starts quickly and runs for weeks. */
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SEGMENTER = fileURLToPath(new URL('../src/ui/chrome/ink-segmenter.ts', import.meta.url));
const WASM_URL = /data:application\/octet-stream;base64,([\w+/=]{100,})/;

function replaced(path, ...changes) {
  return changes.reduce(
    (source, [found, replacement]) => {
      const changed = source.replace(found, replacement);
      if (changed === source) throw new Error(`${path} has changed, and no longer has ${found}`);
      return changed;
    },
    readFileSync(path, 'utf8'),
  );
}

/** Yoga would load its WebAssembly with `fetch`, and loading that takes longer than all of Yoga. */
function synchronousYoga(path) {
  const [, wasm] = WASM_URL.exec(readFileSync(join(dirname(path), '../binaries/yoga-wasm-base64-esm.js'), 'utf8'));
  const setup = `{
    instantiateWasm(imports, receive) {
      const instance = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from('${wasm}', 'base64')), imports);
      receive(instance);
      return instance.exports;
    },
  }`;
  return replaced(path, [
    'const Yoga = wrapAssembly(await loadYoga());',
    `const made = ${setup}; loadYoga(made); const Yoga = wrapAssembly(made);`,
  ]);
}

function withQuickSegmenter(path) {
  const source = replaced(path, [/new Intl\.Segmenter\(.*\);/, 'quickSegmenter;']);
  return `import * as quickSegmenter from ${JSON.stringify(SEGMENTER)};\n${source}`;
}

/** By the end of each file's path. */
const REWRITES = {
  // Ink remembers every string that it has ever measured or wrapped.
  'ink/build/measure-text.js': (path) =>
    replaced(path, ['cache.set(text, dimensions);', 'if (cache.size >= 512) cache.clear(); $&']),
  'ink/build/wrap-text.js': (path) => replaced(path, ['cache[cacheKey] = wrappedText;', '']),
  // The rest of Ink drives a terminal of its own.
  'ink/build/index.js': () =>
    Object.entries({ Box: 'components/Box', Text: 'components/Text', renderToString: 'render-to-string' })
      .map(([name, file]) => `export { default as ${name} } from './${file}.js';`)
      .join('\n'),
  // Only an ES module can wait at its top level, and V8 keeps bytecode only for a script.
  'ink/build/reconciler.js': (path) =>
    replaced(path, ["await import('./devtools.js');", ''], ['await loadPackageJson()', '{}']),
  'slice-ansi/tokenize-ansi.js': withQuickSegmenter,
  'ansi-tokenize/build/tokenize.js': withQuickSegmenter,
  'yoga-layout/dist/src/index.js': synchronousYoga,
  'yoga-wasm-base64-esm.js': (path) =>
    replaced(path, [WASM_URL, 'data:application/octet-stream;base64,'], ['import.meta.url', "''"]),
};

export const inkForServers = {
  name: 'ink-for-servers',
  setup(bundler) {
    for (const [ending, rewrite] of Object.entries(REWRITES))
      bundler.onLoad({ filter: new RegExp(`/${ending}$`) }, ({ path }) => ({ contents: rewrite(path) }));
  },
};
