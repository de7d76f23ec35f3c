/** The start of a plugin's source: `relay(event, payload, answer)`, which runs the hook command. */
import type { HookCommand, HookEvent } from './descriptor.ts';

/** Events go one at a time so that they keep their order, except that none waits for a request's answer. */
export function relaySource(events: HookEvent[], { argv }: HookCommand): string {
  return `// Installed by qtm. To remove it: qtm integrations uninstall
import { spawn } from "node:child_process";

const [PROGRAM, ...ARGUMENTS] = ${JSON.stringify(argv)};
const EVENTS = ${JSON.stringify(events.map(({ name }) => name))};
const REQUESTS = ${JSON.stringify(events.flatMap(({ name, waits }) => (waits ? [name] : [])))};
let queue = Promise.resolve();

function call(event, payload) {
  return new Promise((resolve) => {
    const child = spawn(PROGRAM, [...ARGUMENTS, event], { stdio: ["pipe", "pipe", "ignore"] });
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    child.on("error", () => resolve("")).on("close", () => resolve(output));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });
}

function relay(event, payload, answer) {
  if (!process.env.QTM || !EVENTS.includes(event)) return;
  queue = queue.then(() => {
    const done = call(event, payload).then((output) => output && answer(JSON.parse(output))).catch(() => {});
    return REQUESTS.includes(event) ? undefined : done;
  }).catch(() => {});
}
`;
}
