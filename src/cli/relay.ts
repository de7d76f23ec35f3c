/** `qtm relay`, which another machine's qtm runs through ssh: it joins standard input and output to the server's socket. */
import { connect } from 'node:net';
import type { ServerLink } from './connect.ts';

/** `link` only shows that a server is there. The far end says its own hello. */
export function relay(link: ServerLink): Promise<number> {
  const socket = connect(link.path, () => link.socket.destroy());
  process.stdin
    .on('error', () => socket.destroy())
    .pipe(socket)
    .pipe(process.stdout)
    .on('error', () => socket.destroy());
  return new Promise((resolve) => {
    socket.on('error', () => link.socket.destroy());
    socket.on('close', () => {
      process.stdin.destroy();
      resolve(0);
    });
  });
}
