/** The size of a cell in pixels, as a terminal has told its pty. Node cannot make that ioctl, so perl does. */
import { spawnProgram } from './children.ts';

const TIOCGWINSZ = process.platform === 'linux' ? '0x5413' : '0x40087468';
const TIMEOUT_MS = 2000;

const SCRIPT = `
  use Fcntl;
  sysopen(my $tty, $ARGV[0], O_WRONLY | O_NOCTTY | O_NONBLOCK) or exit 1;
  my $size = pack('S4');
  ioctl($tty, ${TIOCGWINSZ}, $size) or exit 1;
  print join(' ', unpack('S4', $size));
`;

/** Undefined if the terminal has given no size, or there is no perl. */
export function cellPixelsOfTty(path: string): Promise<{ width: number; height: number } | undefined> {
  return new Promise((resolve) => {
    const child = spawnProgram('perl', ['-e', SCRIPT, path], { stdio: ['ignore', 'pipe', 'ignore'] });
    const timer = setTimeout(() => child.kill('SIGKILL'), TIMEOUT_MS).unref();
    let output = '';
    child.stdout?.on('data', (text) => {
      output += text;
    });
    child.on('error', () => resolve(undefined));
    child.on('close', () => {
      clearTimeout(timer);
      const [rows, cols, pixelWidth, pixelHeight] = output.split(' ').map(Number);
      const [width, height] = [Math.floor(pixelWidth / cols), Math.floor(pixelHeight / rows)];
      resolve(Number.isFinite(width * height) && width * height > 0 ? { width, height } : undefined);
    });
  });
}
