/** Files as the first release saved them. A later release adds samples of its own, and never changes these. */
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { qtmWithoutAgents } from '../support/agents.ts';
import { ROOT } from '../support/qtm.ts';

const SAMPLES = join(ROOT, 'test/fixtures/formats/1');
const sample = (name: string) => readFileSync(join(SAMPLES, name), 'utf8');

describe('format 1', () => {
  it('of a checkpoint gives the running programs their screens, settings and states', async () => {
    const qtm = qtmWithoutAgents();
    await qtm.ok('new', '-d', 'exec cat', ';', 'splitw', 'exec cat');
    const pids = await qtm.ok('lsp', '-F', '#{pane_pid}');
    await qtm.crash(() => cpSync(join(SAMPLES, 'checkpoint'), qtm.checkpoints, { recursive: true }));

    expect(await qtm.ok('lsp', '-F', '#{pane_pid}')).toBe(pids);
    const facts = '#S #W #T #{pane_width} #{alternate_on} #{mouse_sgr_flag} #{pane_agent_state}';
    expect(await qtm.ok('lsp', '-F', facts)).toBe('api edit shell 40 0 0 \napi edit titled 39 1 1 done');
    const numbers = Array.from({ length: 300 }, (_, index) => `${index + 1}\n`).join('');
    expect(await qtm.ok('capturep', '-peS-', '-t%0')).toBe(`${numbers}\x1b[31m漢字 e\u0301\x1b[39m the end`);
    expect((await qtm.capture('%1')).trim()).toBe('full screen');
    expect(await qtm.ok('show', '-gv', '@mine', ';', 'showenv', 'A', ';', 'showb', '-b', 'note')).toBe(
      'kept\nA=b\nsome text',
    );
    expect(await qtm.ok('lsk', '-T', 'prefix', 'j')).toContain('display-message hi');
    expect(await qtm.ok('show-messages')).not.toContain('is back, but');
  });

  it("of the installer's records gives a settings file its bytes back", async () => {
    const qtm = qtmWithoutAgents();
    const atHome = (name: string) => sample(name).replaceAll('/home/dev', qtm.home);
    qtm.write('.claude/settings.json', atHome('claude-settings.json'));
    qtm.write('.local/state/qtm/integrations.json', atHome('integrations.json'));
    await qtm.ok('integrations', 'uninstall', 'claude', '--yes');
    expect(qtm.read('.claude/settings.json')).toBe('{\n\t// mine\n\t"model": "opus",\n\t"hooks": {}\n}\n');
  });

  it('of the event log is read whole', async () => {
    const qtm = qtmWithoutAgents();
    await qtm.ok('new', '-d', ';', 'kill-server');
    qtm.write(qtm.statePath('events.jsonl'), sample('events.jsonl'));
    expect(await qtm.ok('events', 'tail', '--json')).toBe(sample('events.jsonl').trim());
  });
});
