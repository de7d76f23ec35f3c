/** `npm start`: qtm without what npm adds to the environment, which the server would hand to every pane. */
import { fileURLToPath } from 'node:url';

const { env } = process;
for (const name of Object.keys(env)) if (/^(npm_.*|INIT_CWD|NODE|COLOR)$/.test(name)) delete env[name];
// npm makes this up when there is none, and it would give copy mode vi's keys.
if (env.EDITOR === 'vi') delete env.EDITOR;
const folders = env.PATH.split(':');
env.PATH = folders.slice(folders.findIndex((folder) => folder.endsWith('/node-gyp-bin')) + 1).join(':');

process.argv[1] = fileURLToPath(new URL('../bin/qtm', import.meta.url));
await import(new URL('../bin/qtm', import.meta.url));
