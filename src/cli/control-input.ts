/** The standard input of a client in control mode. */

/** The start of a longer line is passed on, and the server decides whether that line is too long. */
const KEPT_LINE_BYTES = 1024 * 1024;

/** Keeps back the start of a line until its end has come, so that no line is split between two servers. */
export function inWholeLines(send: (bytes: Buffer) => void): (bytes: Buffer) => void {
  let kept = Buffer.alloc(0);
  return (bytes) => {
    const all = Buffer.concat([kept, bytes]);
    const end = all.length > KEPT_LINE_BYTES ? all.length : Math.max(all.lastIndexOf('\n'), all.lastIndexOf('\r')) + 1;
    kept = all.subarray(end);
    if (end > 0) send(all.subarray(0, end));
  };
}

/** For a control client with `wait-exit`: what its terminal still sends must not reach the shell. */
export function readUntilEmptyLine(input: NodeJS.ReadStream): Promise<void> {
  return new Promise((resolve) => {
    // The last character so far, where the start of the input counts as the start of a line.
    let last = '\n';
    const take = (bytes: Buffer): void => {
      const text = last + bytes.toString('latin1');
      if (/\n[\r\n]|\r\r/.test(text)) resolve();
      last = text.slice(-1);
    };
    if (input.readableEnded || input.destroyed) resolve();
    else input.on('data', take).on('end', resolve).on('error', resolve);
  });
}
