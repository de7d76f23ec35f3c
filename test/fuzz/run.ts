/** `npm run fuzz [-- INPUTS [SEED]]`. Batches run in a child process, so that one that hangs can be ended and named. */
import { spawnSync } from 'node:child_process';
import { fuzzInput } from './input.ts';
import { fuzzOutput } from './output.ts';

const FUZZERS = { output: fuzzOutput, input: fuzzInput };
const BATCH_INPUTS = 50_000;
/** Many times what a batch takes. */
const HANG_MS = 180_000;

function runBatch(name: string, seed: number, count: number): boolean {
  const command = [...process.execArgv, process.argv[1], '--batch', name, `${seed}`, `${count}`];
  const { status, error } = spawnSync(process.execPath, command, {
    stdio: 'inherit',
    timeout: HANG_MS,
    killSignal: 'SIGKILL',
  });
  if (status !== 0) console.error(`${name}: the batch with seed ${seed} failed${error ? `: ${error.message}` : ''}`);
  return status === 0;
}

function main(total: number, firstSeed: number): number {
  if (!Number.isInteger(total) || total < 1 || !Number.isInteger(firstSeed)) {
    console.error('usage: npm run fuzz [-- INPUTS [SEED]]');
    return 2;
  }
  for (const name of Object.keys(FUZZERS)) {
    for (let done = 0, seed = firstSeed; done < total; done += BATCH_INPUTS, seed++) {
      if (!runBatch(name, seed, Math.min(BATCH_INPUTS, total - done))) return 1;
    }
    console.log(`${name}: ${total} inputs passed`);
  }
  return 0;
}

const args = process.argv.slice(2);
if (args[0] === '--batch') FUZZERS[args[1]](Number(args[2]), Number(args[3]));
else process.exitCode = main(Number(args[0] ?? 1_000_000), Number(args[1] ?? 1));
