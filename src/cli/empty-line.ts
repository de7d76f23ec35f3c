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
