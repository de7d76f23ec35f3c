import { describe, expect, it } from 'vitest';
import { Qtm } from '../support/qtm.ts';

describe('a pattern that backtracks', () => {
  it('gets its answer in a filter, or an error that names it, and the server goes on', async () => {
    const qtm = new Qtm();
    const title = 'Refactor the authentication middleware and update the integration tests';
    await qtm.ok('new', '-d', ';', 'selectp', '-T', `${title}.`, ';', 'neww', ';', 'selectp', '-T', title);
    const filter = (pattern: string) => qtm.run('lsp', '-aF', '#D', '-f', `#{m/r:${pattern},#{pane_title}}`);
    expect(await filter('^([A-Za-z]+ ?)+$')).toEqual({ status: 0, stdout: '%1\n', stderr: '' });
    expect(await filter('^(([A-Za-z]+) ?)+\\2$')).toMatchObject({
      status: 1,
      stderr: 'matching took too long (the limit is 250 ms): ^(([A-Za-z]+) ?)+\\2$\n',
    });
  });
});
