/** Reads an image from the clipboard through the system's own programs. */
import { killGroup, NOT_FOUND_STATUS } from './children.ts';
import { type Environment, hasUsersDisplay, isOnMac, isOnWayland, isOnWsl, type Spawn } from './clipboard-programs.ts';
import { UserError } from './errors.ts';

/** A 4K screenshot takes 32 MB with no compression at all. */
export const MAX_PASTED_IMAGE_BYTES = 64 * 1024 * 1024;
/** PowerShell can take several seconds to start. */
const MAX_CLIPBOARD_READ_MS = 15_000;
/** osascript prints two hex digits for each byte, with a few words around them. */
const OUTPUT_LIMIT_BYTES = 2 * MAX_PASTED_IMAGE_BYTES + 1024;

export const NO_IMAGE = 'there is no PNG, JPEG or GIF image on the clipboard';
export const IMAGE_TOO_LARGE = `the image is over ${MAX_PASTED_IMAGE_BYTES / 2 ** 20} MB`;

/** The best of the MIME types in a list that is separated by white space. */
export function bestImageType(list: string): string | undefined {
  const offered = list.split(/\s+/);
  return ['image/png', 'image/jpeg', 'image/gif'].find((type) => offered.includes(type));
}

/** Runs the program, and gives what it printed. */
type Run = (...args: string[]) => Promise<Buffer>;

interface ImageProgram {
  name: string;
  reachesUser(environment: Environment): boolean;
  /** Gives no bytes if the clipboard has no image. */
  read(run: Run): Promise<Buffer | undefined>;
  /** What it says as it fails, if the clipboard only lacks what was asked for. */
  saysEmpty?: RegExp;
}

const POWERSHELL_SCRIPT = [
  'Add-Type -AssemblyName System.Windows.Forms, System.Drawing',
  '$image = [Windows.Forms.Clipboard]::GetImage()',
  '$png = New-Object IO.MemoryStream',
  'if ($image) { $image.Save($png, [Drawing.Imaging.ImageFormat]::Png) }',
  '[Console]::Out.Write([Convert]::ToBase64String($png.ToArray()))',
].join('; ');

/** In order of preference. PowerShell is ahead of Wayland and X, to which WSL offers a screenshot only as a BMP. */
const PROGRAMS: readonly ImageProgram[] = [
  {
    name: 'osascript',
    reachesUser: isOnMac,
    async read(run) {
      const printed = await run('-e', 'the clipboard as «class PNGf»');
      // Decoding stops at the bracket that ends `«data PNGf89504E47...»`.
      return Buffer.from(printed.toString('latin1').split('PNGf')[1] ?? '', 'hex');
    },
    saysEmpty: /\(-1700\)/,
  },
  {
    name: 'powershell.exe',
    reachesUser: isOnWsl,
    async read(run) {
      const printed = await run('-NoProfile', '-NonInteractive', '-Sta', '-Command', POWERSHELL_SCRIPT);
      return Buffer.from(printed.toString('latin1'), 'base64');
    },
  },
  {
    name: 'wl-paste',
    reachesUser: isOnWayland,
    async read(run) {
      const type = bestImageType(String(await run('--list-types')));
      return type === undefined ? undefined : run('--no-newline', '--type', type);
    },
    saysEmpty: /Nothing is copied|No selection/,
  },
  {
    name: 'xclip',
    reachesUser: hasUsersDisplay,
    async read(run) {
      const readTarget = (target: string): Promise<Buffer> => run('-selection', 'clipboard', '-out', '-target', target);
      const type = bestImageType(String(await readTarget('TARGETS')));
      return type === undefined ? undefined : readTarget(type);
    },
    saysEmpty: /target \S+ not available|no owner/,
  },
];

/** One program did not work, and the next may. */
class ProgramFailure extends Error {
  constructor(
    message: string,
    readonly status: number | null,
  ) {
    super(message);
  }
}

function outputOf(name: string, args: string[], env: Environment, spawn: Spawn): Promise<Buffer> {
  const child = spawn(name, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const pieces: Buffer[] = [];
  let byteCount = 0;
  let complaint = '';
  let timer: NodeJS.Timeout;
  return new Promise<Buffer>((resolve, reject) => {
    const stop = (error: Error): void => {
      killGroup(child);
      reject(error);
    };
    timer = setTimeout(() => stop(new ProgramFailure(`${name} did not finish`, null)), MAX_CLIPBOARD_READ_MS);
    child.stdout?.on('data', (piece: Buffer) => {
      byteCount += piece.length;
      if (byteCount > OUTPUT_LIMIT_BYTES) stop(new UserError(IMAGE_TOO_LARGE));
      else pieces.push(piece);
    });
    child.stderr?.on('data', (piece: Buffer) => {
      complaint ||= String(piece).trim().split('\n')[0];
    });
    child.on('error', reject).on('close', (status) => {
      if (status === 0) resolve(Buffer.concat(pieces));
      else reject(new ProgramFailure(`${name} failed: ${complaint || `status ${status}`}`, status));
    });
  }).finally(() => clearTimeout(timer));
}

/** For a terminal that cannot give the image itself. The first program that works has the last word. */
export async function readImageWithProgram(environment: Environment, spawn: Spawn): Promise<Buffer> {
  const missing: string[] = [];
  const failures: string[] = [];
  for (const { name, reachesUser, read, saysEmpty } of PROGRAMS) {
    if (!reachesUser(environment)) continue;
    try {
      const image = await read((...args) => outputOf(name, args, environment, spawn));
      if (!image?.length) throw new UserError(NO_IMAGE);
      return image;
    } catch (error) {
      if (!(error instanceof ProgramFailure)) throw error;
      if (saysEmpty?.test(error.message)) throw new UserError(NO_IMAGE);
      if (error.status === NOT_FOUND_STATUS) missing.push(name);
      else failures.push(error.message);
    }
  }
  const absence = missing.length > 0 ? `there is no ${missing.join(' or ')}` : 'your desktop is out of reach';
  throw new UserError(failures[0] ?? `the terminal has no OSC 5522, and ${absence}`);
}
