import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { AgentPane, qtmWithoutAgents } from '../support/agents.ts';
import { ROOT } from '../support/qtm.ts';

const [, EXAMPLE] = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/agents/README.md'), 'utf8'));

it("the manual's made-up agent works with its descriptor and one line in the registry", async () => {
  const qtm = qtmWithoutAgents();
  const copy = join(qtm.home, 'checkout');
  for (const path of ['bin', 'src', 'scripts', 'package.json', 'tsconfig.json'])
    cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  const registry = join(copy, 'src/agents/descriptors/registry.ts');
  writeFileSync(join(copy, 'src/agents/descriptors/wren.ts'), EXAMPLE);
  writeFileSync(
    registry,
    `import { WREN } from './wren.ts';\n${readFileSync(registry, 'utf8').replace('  CLAUDE,', '  WREN, CLAUDE,')}`,
  );
  execFileSync(process.execPath, [join(copy, 'scripts/build.mjs')]);
  qtm.program = join(copy, 'bin/qtm');

  qtm.write('bin/wren', '#!/bin/sh\necho wren 1.2.3\n', 0o755);
  await qtm.ok('integrations', 'install', '--yes');
  expect(await qtm.ok('integrations', 'status', 'wren')).toMatch(
    /wren +1\.2\.3 +installed +none +installed +none +none +documented only/,
  );
  const pane = await AgentPane.open(qtm);
  await pane.hook('wren', 'status', 'start', {}).done;
  expect(await qtm.format('#{pane_agent_app} #{pane_agent_state}')).toBe('wren working');
  const hook = pane.hook('wren', 'approvals', 'ask', { tool: 'shell', input: { line: 'make' } });
  expect(await pane.pending(1)).toMatchObject([{ tool: 'shell', summary: 'make' }]);
  await qtm.ok('agent', 'approve', '-t', pane.id);
  expect(await hook.done).toEqual({ status: 0, output: '{"ok":true}\n' });
});
