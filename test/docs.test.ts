import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { referencePages } from '../scripts/reference.ts';
import { ROOT } from './support/qtm.ts';

function proseOf(page: string): string {
  return readFileSync(join(ROOT, page), 'utf8').replace(/^ *(`{3,}).*?^ *\1$/gms, '');
}

/** As GitHub makes them from headings. It numbers one that repeats. */
function anchorsOf(page: string): string[] {
  const names = [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return names.map((name, index) => {
    const earlier = names.slice(0, index).filter((other) => other === name).length;
    return earlier > 0 ? `${name}-${earlier}` : name;
  });
}

const PAGES = [
  ...readdirSync(ROOT),
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
].filter((path) => path.endsWith('.md'));

/** Those within the project. */
const LINKS = PAGES.flatMap((page) =>
  [...proseOf(page).matchAll(/\]\(([^)#:]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  })),
);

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
    expect(LINKS.length).toBeGreaterThan(5);
    expect(LINKS.filter(({ target }) => !existsSync(join(ROOT, target)))).toEqual([]);
  });

  it('link only to headings that exist', () => {
    const anchored = LINKS.filter(({ anchor }) => anchor !== undefined);
    expect(anchored.length).toBeGreaterThan(5);
    expect(anchored.filter(({ target, anchor }) => !anchorsOf(target).includes(anchor))).toEqual([]);
  });
});
