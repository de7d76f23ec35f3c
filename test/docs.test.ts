import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { referencePages } from '../scripts/reference.ts';
import { ROOT } from './support/qtm.ts';

describe('the docs', () => {
  it.each(Object.entries(referencePages()))('have a current %s (npm run docs writes it)', (path, text) => {
    expect(readFileSync(join(ROOT, path), 'utf8')).toBe(text);
  });

  it('show the fleet script as it is', () => {
    const [page, script] = ['fleet.md', 'examples/fleet.sh'].map((name) =>
      readFileSync(join(ROOT, 'docs', name), 'utf8'),
    );
    expect(page).toContain(script);
  });

  it('link only to files that exist', () => {
    const pages = ['README.md', ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`)];
    const targets = pages
      .filter((path) => path.endsWith('.md'))
      .flatMap((path) =>
        [...readFileSync(join(ROOT, path), 'utf8').matchAll(/\]\(([^)#:]+)[)#]/g)].map(([, target]) =>
          join(dirname(path), target),
        ),
      );
    expect(targets.length).toBeGreaterThan(5);
    expect(targets.filter((target) => !existsSync(join(ROOT, target)))).toEqual([]);
  });
});
