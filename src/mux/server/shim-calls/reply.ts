/** A command's output and status, as one line of shell code for the `tmux` shim to run. */
import { ERROR_FD } from '../../pane/compat/shim-script.ts';

export class ShimReply {
  private readonly pieces: { fd: number; chunks: Uint8Array[] }[] = [];

  print(stream: 'stdout' | 'stderr', output: string | Uint8Array): void {
    const fd = stream === 'stdout' ? 1 : ERROR_FD;
    const bytes = typeof output === 'string' ? Buffer.from(output) : output;
    const last = this.pieces.at(-1);
    if (last?.fd === fd) last.chunks.push(bytes);
    else this.pieces.push({ fd, chunks: [bytes] });
  }

  /** It is printable ASCII, and no byte of the output can end its quotes, so output is never taken for code. */
  code(status: number): string {
    const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
    const prints = this.pieces.map(({ fd, chunks }) => {
      const format = Buffer.concat(chunks)
        .toString('latin1')
        .replace(/^-|['%\\]|[^ -~]/g, octal);
      return `printf '${format}' >&${fd}; `;
    });
    return `${prints.join('')}exit ${status}`;
  }
}
