/** Builds the last release from its commit, once for all the tests. `QTM_TEST_RELEASE` may name a checkout that is built already. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestProject } from 'vitest/node';

/** Version 0.1.0. Move this on after each release. */
const COMMIT = 'b463265';

declare module 'vitest' {
  export interface ProvidedContext {
    lastRelease: string;
  }
}

function buildIn(folder: string): void {
  const archive = join(folder, 'source.tar');
  const root = fileURLToPath(new URL('../..', import.meta.url));
  // The `npm run` that started these tests names its own project in these variables.
  const isOfThisProject = (name: string): boolean => /^npm_(package|lifecycle|config_local_prefix)/.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOfThisProject(name)));
  execFileSync('git', ['archive', '--output', archive, COMMIT], { cwd: root });
  execFileSync('tar', ['-xf', archive], { cwd: folder });
  // The package's `prepare` script builds it.
  execFileSync('npm', ['ci', '--include=dev', '--prefer-offline', '--no-audit', '--no-fund'], { cwd: folder, env });
}

export default function setup(project: TestProject): (() => void) | undefined {
  const given = process.env.QTM_TEST_RELEASE;
  if (given) {
    if (!existsSync(join(given, 'dist/cli.cjs'))) throw new Error(`QTM_TEST_RELEASE: ${given} holds no build of qtm`);
    project.provide('lastRelease', resolve(given));
    return undefined;
  }
  const folder = mkdtempSync(join(tmpdir(), 'qtm-release-'));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  try {
    buildIn(folder);
  } catch (error) {
    remove();
    throw error;
  }
  project.provide('lastRelease', folder);
  return remove;
}
