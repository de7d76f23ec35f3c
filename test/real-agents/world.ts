/** A throwaway home in which real agents reach their prompts with a made-up key and the scripted model. */
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { ended, Qtm, ROOT } from '../support/qtm.ts';
import { ScriptedModel } from './scripted-model.ts';

const KEY = 'made-up-key-for-a-scripted-model';
export const MODULES = join(process.env.QTM_TEST_AGENTS ?? '', 'node_modules');
export const NODE = join(MODULES, `node-linux-${process.arch}/bin/node`);
const PROGRAMS = {
  claude: `${MODULES}/@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  codex: `${NODE} ${MODULES}/@openai/codex/bin/codex.js`,
  pi: `${NODE} ${MODULES}/@earendil-works/pi-coding-agent/dist/bundle/cli.js`,
  gemini: `${NODE} ${MODULES}/@google/gemini-cli/bundle/gemini.js`,
  copilot: `${MODULES}/@github/copilot-linux-${process.arch}/copilot`,
  opencode: `${MODULES}/@opencode/cli-linux-${process.arch}/bin/opencode`,
};
const OPENCODE_1 = `${MODULES}/opencode-linux-${process.arch}/bin/opencode`;

/** Every test runs once with each value. */
export const TMUX_COMPAT = process.env.QTM_TEST_TMUX_COMPAT ?? 'off';

export class World {
  readonly qtm = new Qtm(`set -g notify-waiting off\nset -g default-size 120x40\nset -g tmux-compat ${TMUX_COMPAT}\n`);
  readonly project = join(this.qtm.home, 'project');

  /** `trusted` names more folders, below the home folder, that the agents start in without asking. */
  static async create(trusted: string[] = []): Promise<World> {
    expect(Object.keys(networkInterfaces()), 'run these through npm run test:agents').toEqual(['lo']);
    return new World(await ScriptedModel.start(), trusted);
  }

  private constructor(
    readonly model: ScriptedModel,
    trusted: string[],
  ) {
    const { qtm } = this;
    // Gemini drops input that comes within moments of a paste or of `/clear`.
    qtm.skipsBinary = false;
    const { url } = model;
    const folders = [this.project, ...trusted.map((folder) => join(qtm.home, folder))];
    const writeJson = (path: string, value: unknown) => qtm.write(path, `${JSON.stringify(value, undefined, 2)}\n`);
    // Codex's daemon would go on writing in the home while that is removed.
    onTestFinished(() => this.killEverything());
    qtm.write('project/README', '');
    for (const [name, program] of Object.entries(PROGRAMS)) this.putOnPath(name, program);
    const PATH = `${qtm.home}/bin:${ROOT}bin:${dirname(process.execPath)}:/usr/bin:/bin`;
    Object.assign(qtm.env, {
      PATH,
      TEST_PATH: PATH,
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      DISABLE_AUTOUPDATER: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      SCRIPTED_KEY: KEY,
      PI_OFFLINE: '1',
      GEMINI_API_KEY: KEY,
      GOOGLE_GEMINI_BASE_URL: url,
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_MODEL: 'scripted',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      // Once it has a plugin, OpenCode 1 would wait a minute for the registry.
      npm_config_offline: 'true',
    });
    writeJson('.claude.json', {
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: Object.fromEntries(folders.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
    });
    writeJson('.claude/settings.json', { permissions: { defaultMode: 'default' } });
    qtm.write(
      '.codex/config.toml',
      [
        'model = "scripted"',
        'model_provider = "scripted"',
        'approval_policy = "on-request"',
        'sandbox_mode = "read-only"',
        'check_for_update_on_startup = false',
        'features.daemon_updates = false',
        `model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses", env_key = "SCRIPTED_KEY" }`,
        ...folders.map((folder) => `[projects."${folder}"]\ntrust_level = "trusted"`),
        '',
      ].join('\n'),
    );
    writeJson('.pi/agent/models.json', {
      providers: {
        scripted: {
          baseUrl: `${url}/v1`,
          api: 'openai-completions',
          apiKey: KEY,
          models: [{ id: 'scripted', input: ['text', 'image'] }],
        },
      },
    });
    writeJson('.pi/agent/settings.json', { defaultProvider: 'scripted', defaultModel: 'scripted' });
    writeJson('.gemini/settings.json', {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { name: 'gemini-2.5-flash' },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
    });
    writeJson('.gemini/trustedFolders.json', Object.fromEntries(folders.map((folder) => [folder, 'TRUST_FOLDER'])));
    writeJson('.copilot/config.json', { banner: 'never', trusted_folders: folders });
    writeJson('.config/opencode/opencode.json', {
      model: 'scripted/scripted',
      enabled_providers: ['scripted'],
      permission: { bash: 'ask' },
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: KEY },
          models: { scripted: { name: 'scripted' } },
        },
      },
    });
  }

  /** Both versions are called `opencode`. Until this is called, that is OpenCode 2. */
  switchToOpenCode1(): void {
    this.putOnPath('opencode', OPENCODE_1);
  }

  private putOnPath(name: string, program: string): void {
    this.qtm.write(`bin/${name}`, `#!/bin/sh\nexec ${program} "$@"\n`, 0o755);
  }

  /** Starts the agent by hand, at a shell's prompt. */
  async start(commandLine: string): Promise<string> {
    const { qtm } = this;
    const pane = await qtm.ok('new', '-dPF', '#D', '-c', this.project);
    await qtm.ok('send', '-t', pane, commandLine, 'Enter');
    await this.untilReady(pane);
    return pane;
  }

  async untilReady(pane: string): Promise<void> {
    const { qtm } = this;
    // These two report no state before their first prompt.
    const silentAgents = /Copilot|Ask anything|ctrl\+p commands/;
    const hasStarted = async () =>
      /idle|waiting|done/.test(await qtm.format('#{pane_agent_state}', pane)) ||
      silentAgents.test(await qtm.capture(pane));
    await expect.poll(hasStarted).toBe(true);
    if ((await qtm.format('#{pane_agent_state}', pane)) === 'waiting') {
      await this.untilShown(pane, /Hooks need review/);
      await qtm.ok('send', '-t', pane, '2', 'Enter');
      await this.untilState(pane, 'idle');
    }
    await this.untilShown(pane, /scripted|for shortcuts|manual mode|Type your message/);
  }

  async say(pane: string, text: string): Promise<void> {
    await this.qtm.ok('set-buffer', text, ';', 'paste-buffer', '-dp', '-t', pane);
    await this.untilShown(pane, text);
    // For 40 ms after a paste Gemini takes Enter for a line break, and nothing shows when that ends.
    await sleep(200);
    await this.qtm.ok('send', '-t', pane, 'Enter');
  }

  async untilShown(pane: string, wanted: string | RegExp): Promise<void> {
    await expect.poll(() => this.qtm.capture(pane)).toMatch(wanted);
  }

  async untilState(pane: string, state: string | RegExp): Promise<void> {
    await expect.poll(() => this.qtm.format('#{pane_agent_state}', pane)).toMatch(state);
  }

  async untilPending(pane: string, count: number) {
    const requests = async () => JSON.parse(await this.qtm.ok('agent', 'requests', '--json', '-t', pane));
    await expect.poll(requests).toHaveLength(count);
    return requests();
  }

  /** An agent writes its conversation down a moment after showing it. */
  async untilOnDisk(texts: string[]): Promise<void> {
    const folders = [
      '.claude/projects',
      '.codex/sessions',
      '.pi/agent/sessions',
      '.gemini/tmp',
      '.copilot/session-state',
      '.local/share/opencode',
    ];
    const isMissing = (text: string) =>
      spawnSync('grep', ['-rqF', text, ...folders], { cwd: this.qtm.home }).status !== 0;
    await expect.poll(() => texts.filter(isMissing)).toEqual([]);
  }

  /** Every process that has this home, daemons included. */
  async killEverything(): Promise<void> {
    const isOurs = (pid: string) => {
      try {
        return readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`HOME=${this.qtm.home}`);
      } catch {
        return false;
      }
    };
    const pids = readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name) && isOurs(name))
      .map(Number);
    for (const signal of ['SIGSTOP', 'SIGKILL']) spawnSync('kill', ['-s', signal.slice(3), ...pids.map(String)]);
    for (const pid of pids) await ended(pid);
  }

  has(file: string): boolean {
    return existsSync(join(this.project, file));
  }
}
