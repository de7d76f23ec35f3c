/**
 * Keeps what a server may never need out of its start. Each large library is a bundle of its own, which
 * src/mux/server/loader.ts runs when one of its exports is first used. Some of Node's modules are put off likewise.
 */
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

/**
 * `exports` are the names that the server imports, `from` is the module that has them, and `shared` are modules of which
 * the server and the library must have one copy.
 */
export const LIBRARIES = {
  ink: { exports: ['Box', 'Text', 'renderToString'], shared: ['react', 'chalk'] },
  diff: { exports: ['diffArrays', 'parsePatch'] },
  re2js: { exports: ['RE2JS'] },
  yargs: { exports: ['default'], from: './scripts/sealed-yargs.mjs' },
};

/** Each of these takes milliseconds to load. */
const NODE_MODULES = {
  'node:crypto': ['createHash', 'randomBytes', 'randomUUID', 'timingSafeEqual'],
  'node:readline': ['createInterface'],
  'node:stream/consumers': ['text'],
};

/** esbuild's options for the bundle of one library. */
export function libraryBundle(name) {
  const { exports, from = name, shared = [] } = LIBRARIES[name];
  return { stdin: { contents: `export { ${exports} } from '${from}';`, resolveDir: root }, external: shared };
}

/** A module that calls `load` when an export is read. esbuild reads an import of CommonJS at each use, and not before. */
function deferred(names, load) {
  if (names.includes('default')) return `module.exports = (...values) => ${load}.default(...values);`;
  const getters = names.map((name) => `get ${name}() { return (loaded ??= ${load}).${name}; }`);
  return `let loaded; module.exports = { ${getters} };`;
}

function stubOf(name) {
  if (name in NODE_MODULES) return deferred(NODE_MODULES[name], `require('${name}')`);
  const { exports, shared = [] } = LIBRARIES[name];
  // `loadLibrary` is a parameter of the function that the server's bundle is.
  const imports = shared.map((each) => `import ${each} from '${each}';`).join('');
  return imports + deferred(exports, `loadLibrary('${name}', { ${shared} })`);
}

/** A name that its stub lacks would be undefined only when it was used, so the build fails on one. */
function checkImports({ outputFiles }) {
  const bundle = outputFiles[0].text;
  for (const [name, names] of Object.entries({ ...NODE_MODULES, ...LIBRARIES })) {
    const variable = `import_${name.split('/').at(-1).replace(':', '_')}`;
    for (const [, used] of bundle.matchAll(new RegExp(`\\b${variable}\\d*\\.(\\w+)`, 'g')))
      if (!(names.exports ?? names).includes(used)) throw new Error(`add ${used} of ${name} to server-libraries.mjs`);
  }
}

export const librariesOnDemand = {
  name: 'libraries-on-demand',
  setup(bundler) {
    const filter = new RegExp(`^(${Object.keys({ ...LIBRARIES, ...NODE_MODULES }).join('|')})$`);
    bundler.onResolve({ filter }, ({ path, namespace }) =>
      namespace === 'deferred' ? undefined : { path, namespace: 'deferred' },
    );
    bundler.onLoad({ filter, namespace: 'deferred' }, ({ path }) => ({ contents: stubOf(path), resolveDir: root }));
    bundler.onEnd((result) => (result.errors.length > 0 ? undefined : checkImports(result)));
  },
};
