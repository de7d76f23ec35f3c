/** A paste goes, whole, to whoever had the keyboard when it began. */
import { PasteEncoder } from '../../vt/input/paste-encoder.ts';
import type { PaneHost } from '../pane/host.ts';
import { MAX_QUEUED_INPUT_BYTES } from '../pane/limits.ts';
import type { Client } from './client.ts';

export const UNREAD_INPUT_NOTICE = `input dropped: the program has not read the last ${MAX_QUEUED_INPUT_BYTES / 2 ** 20} MB`;

export interface PasteSink {
  write(bytes: Uint8Array): void;
  end(): void;
}

/** Once a piece has been refused the rest is dropped too, so that the program never gets a text with a hole in it. */
export function pasteInto(host: PaneHost, onOverflow: () => void): PasteSink {
  const encoder = new PasteEncoder(host.terminal.inputModes);
  const started = host.write(encoder.start());
  let whole = started;
  return {
    write(bytes) {
      host.watch.textSent(bytes, { isBracketed: host.terminal.inputModes.bracketedPaste });
      whole &&= host.write(encoder.write(bytes));
    },
    end() {
      if (started) host.write(encoder.end(), { pastLimit: true });
      if (!whole) onOverflow();
    },
  };
}

export function startPaste(client: Client): PasteSink {
  const { dialog } = client;
  const pane = client.inputPane();
  if (!pane) {
    const decoder = new TextDecoder();
    return {
      write: (bytes) => dialog?.paste?.(decoder.decode(bytes, { stream: true })),
      end: () => client.screen.sceneChanged(),
    };
  }
  if (!client.readOnly && client.server.host(pane).copyMode) {
    client.server.host(pane).copyMode = undefined;
    client.server.settle();
  }
  const hosts = client.readOnly ? [] : client.server.inputTargets(pane);
  for (const host of hosts) host.watch.userTyped();
  const sinks = hosts.map((host) => pasteInto(host, () => client.showMessage(UNREAD_INPUT_NOTICE, { isError: true })));
  return {
    write(bytes) {
      for (const sink of sinks) sink.write(bytes);
    },
    end() {
      for (const sink of sinks) sink.end();
    },
  };
}
