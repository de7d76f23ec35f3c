import { statSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { EchoLine } from '../../../src/mux/client/echo-line.ts';
import { Pty } from '../../../src/mux/pane/pty.ts';
import { deviceName } from '../../../src/mux/protocol/messages.ts';

it("the server writes only to the client's own terminal, and only just after a key", async () => {
  let shown = '';
  const pty = Pty.spawn({ file: '/bin/cat', args: [], directory: '/', environment: {} }, 80, 24, {
    output: (bytes, length) => {
      shown += Buffer.from(bytes.subarray(0, length));
    },
    exit: () => {},
  });
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  const [own, foreign] = [pty.tty, '/dev/null'].map((path) => new EchoLine(pty.tty, deviceName(statSync(path))));
  onTestFinished(() => {
    own.close();
    pty.hangUp();
  });
  own.write(Buffer.from('before any key'));
  for (const line of [own, foreign]) line.keyWasPressed();
  foreign.write(Buffer.from('for another terminal'));
  own.write(Buffer.from('a'));
  clock.mockReturnValue(1000);
  own.write(Buffer.from('late'));
  own.keyWasPressed();
  own.write(Buffer.from('b'));
  clock.mockRestore();
  await expect.poll(() => shown).toBe('ab');
});
