/** A real sshd on loopback with throwaway keys, behind a relay whose connections a test can cut. */
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Qtm } from './qtm.ts';

export const SSHD = '/usr/sbin/sshd';

export class Sshd {
  /** While set, connections are dropped as they come. */
  isDown = false;
  private readonly sockets = new Set<Socket>();

  /** After this, `ssh box` from `local` logs in to `remote`. */
  static async between(local: Qtm, remote: Qtm): Promise<Sshd> {
    const file = (name: string) => join(remote.home, name);
    for (const name of ['host-key', 'user-key'])
      execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file(name)]);
    if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
    const variables = Object.entries(remote.env).map(([name, value]) => `'${name}=${value}'`);
    const login = remote.write(
      'login',
      `#!/bin/sh\ncd ${remote.home}; echo Welcome; exec /usr/bin/env -i ${variables.join(' ')} sh -c "$SSH_ORIGINAL_COMMAND"`,
      0o755,
    );
    const settings = [
      `HostKey ${file('host-key')}`,
      `AuthorizedKeysFile ${file('user-key.pub')}`,
      `ForceCommand ${login}`,
      `SetEnv HOME=${remote.home}`,
      'StrictModes no',
      'PasswordAuthentication no',
      'UsePAM yes',
      'PermitUserRC no',
      'LogLevel QUIET',
    ];
    const config = remote.write(
      'sshd_config',
      settings.filter((line) => line !== 'UsePAM yes' || process.getuid() === 0).join('\n'),
    );
    const sshd = new Sshd();
    const listener = createServer({ pauseOnConnect: true, noDelay: true }, (socket) => {
      socket.on('error', () => {});
      if (sshd.isDown) return socket.destroy();
      const child = spawn(SSHD, ['-i', '-f', config], { stdio: ['pipe', 'pipe', 'ignore'] });
      socket.pipe(child.stdin.on('error', () => {}));
      child.stdout.pipe(socket);
      sshd.sockets.add(socket.on('close', () => child.stdin.destroy()));
    });
    await new Promise<void>((resolve) => listener.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => {
      sshd.cut();
      listener.close();
    });
    const client = local.write(
      'ssh_config',
      [
        'Host box',
        'HostName 127.0.0.1',
        `Port ${listener.address().port}`,
        `User ${userInfo().username}`,
        `IdentityFile ${file('user-key')}`,
        'IdentitiesOnly yes',
        'StrictHostKeyChecking accept-new',
        `UserKnownHostsFile ${join(local.home, 'known')}`,
        'LogLevel ERROR',
      ].join('\n'),
    );
    // ssh finds its config through the password file, and not through HOME.
    local.write('bin/ssh', `#!/bin/sh\nexec /usr/bin/ssh -F ${client} "$@"`, 0o755);
    return sshd;
  }

  cut(): void {
    this.isDown = true;
    for (const socket of this.sockets) socket.destroy();
  }
}
