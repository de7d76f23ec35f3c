/** An esbuild plugin that gives a bundle the sealed yargs, and runs none of its code until it is first called. */
import { fileURLToPath } from 'node:url';

const SEALED = fileURLToPath(new URL('sealed-yargs.mjs', import.meta.url));

/** The server prints no help, so its bundle leaves out what lays help out. */
export function yargsOnDemand({ printsHelp }) {
  const stubs = {
    // esbuild runs a module that is required, rather than imported, at the first `require`.
    yargs: `export default (words) => require(${JSON.stringify(SEALED)}).default(words);`,
    unused: 'export default undefined;',
  };
  return {
    name: 'yargs-on-demand',
    setup(bundler) {
      bundler.onResolve({ filter: /^yargs$/ }, () => ({ path: 'yargs', namespace: 'stub' }));
      bundler.onResolve({ filter: /^(cliui|string-width)$/ }, ({ importer }) =>
        importer === SEALED && !printsHelp ? { path: 'unused', namespace: 'stub' } : undefined,
      );
      bundler.onLoad({ filter: /./, namespace: 'stub' }, ({ path }) => ({ contents: stubs[path], resolveDir: '/' }));
    },
  };
}
