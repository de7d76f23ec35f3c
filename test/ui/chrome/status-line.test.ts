import { describe, expect, it } from 'vitest';
import { countStates } from '../../../src/agents/status/state.ts';
import { statusContent } from '../../../src/ui/chrome/status-content.ts';
import { spansWidth } from '../../../src/ui/chrome/text.ts';
import { themeFor } from '../../../src/ui/theme.ts';

function line(count: number, states: Record<number, string>, width: number): string {
  const tabs = Array.from({ length: count }, (_, index) => ({
    index,
    name: `window${index}`,
    current: index === 0,
    zoomed: false,
    alerts: '',
    isNamedByUser: true,
    agents: states[index]
      ? [{ name: `window${index}`, state: states[index], unseen: ['error', 'done'].includes(states[index]) }]
      : [],
  }));
  const status = {
    session: 'api',
    prefixPressed: false,
    note: '',
    tabs,
    totals: countStates(Object.values(states)),
    hints: { jump: 'C-b a' },
  };
  const { left, right } = statusContent(status, themeFor({}), width);
  expect(spansWidth([...left, ...right])).toBeLessThanOrEqual(width);
  return [...left, ...right].map(({ text }) => text).join('');
}

describe('when the status line runs out of room', () => {
  const states = { 3: 'waiting', 7: 'working', 12: 'error', 20: 'waiting', 22: 'done' };

  it('what waits is there at every width', () => {
    for (let width = 1; width < 200; width++)
      expect(line(25, states, width)).toContain(width < 11 ? '◆' : '◆ 2 waiting');
  });

  it('errors and results outlast plain windows', () => {
    expect(line(25, states, 80)).toMatch(/3 ◆.*12 ✗.*20 ◆.*22 ✓.*\+\d+.*2 waiting/);
  });

  it('a window with an agent keeps its name longer than one without', () => {
    expect(line(8, { 1: 'working' }, 50)).toMatch(/ 1 wi… ● +2 +3 /);
  });

  it('names shorten before they go, and those that call for you go last', () => {
    expect(line(5, { 1: 'working', 3: 'waiting' }, 80)).toMatch(/1 win.*3 window3 ◆/);
  });
});
