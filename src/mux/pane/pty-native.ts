/** node-pty's native binding. Its public classes lose output at exit and misdirect input, so `Pty` replaces them. */
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { UserError } from '../../os/errors.ts';
import { whyPtysCannotWork } from './pty-support.ts';

interface NativePty {
  fork(
    file: string,
    args: string[],
    environment: string[],
    directory: string,
    cols: number,
    rows: number,
    uid: number,
    gid: number,
    utf8: boolean,
    helperPath: string,
    onExit: (status: number, signal: number) => void,
  ): { fd: number; pid: number; pty: string };
  resize(fd: number, cols: number, rows: number, widthPixels: number, heightPixels: number): void;
  /** The name of the foreground process. macOS takes no `tty`. */
  process(fd: number, tty?: string): string | undefined;
}

const obstacle = whyPtysCannotWork(process.argv[1]);
if (obstacle) throw new UserError(obstacle);

const load = createRequire(process.argv[1]);
const loaderPath = load.resolve('node-pty/lib/utils.js');
const found: { dir: string; module: NativePty } = load(loaderPath).loadNativeModule('pty');

export const nativePty: NativePty = found.module;

/** macOS starts programs through this. */
export const SPAWN_HELPER_PATH: string = resolve(dirname(loaderPath), found.dir, 'spawn-helper');
