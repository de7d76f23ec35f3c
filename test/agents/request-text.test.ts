import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toolRequest } from '../../src/agents/descriptors/payloads.ts';
import { AGENTS } from '../../src/agents/descriptors/registry.ts';
import { callHeadline, pathsInDialog, pathsOf } from '../../src/agents/request-paths.ts';
import { requestLines } from '../../src/agents/request-text.ts';

const SIGNS = { text: '', heading: '# ', context: '  ', added: '+ ', removed: '- ' };

function call(agent: string, tool: string, input: object) {
  return toolRequest('race', AGENTS.find(({ id }) => id === agent).tools, tool, input, '/p');
}

function shown(request): string[] {
  return requestLines(request).map(({ kind, text }) => SIGNS[kind] + text);
}

const PATCH =
  '*** Begin Patch\n*** Update File: a.js\n*** Move to: ../b.js\n@@ main\n keep\n-old\n+new\n*** End Patch\n';
const UNIFIED = 'Index: a\n===\n--- a\n+++ a\n@@ -7,2 +7,2 @@\n keep\n--- old\n+++ new\n';

describe('an edit is a diff', () => {
  it.each([
    [
      'claude',
      'Edit',
      { file_path: '/p/a', old_string: 'a\nb', new_string: 'a\nc', replace_all: false },
      ['/p/a', '  a', '- b', '+ c'],
    ],
    ['claude', 'Edit', { file_path: 'a', old_string: 'a\n', new_string: 'a' }, ['a', '  a', '- ']],
    ['claude', 'Write', { file_path: 'a', content: 'x\n\n' }, ['a', '# @@ the whole file', '+ x', '+ ']],
    ['claude', 'Write', { file_path: 'a', content: '' }, ['a', '# @@ the whole file, which is empty']],
    [
      'claude',
      'MultiEdit',
      { file_path: 'a', edits: [{ old_string: 'x', new_string: '', replace_all: true }] },
      ['file_path: a', '# @@ edit 1 of 1, wherever it matches', '- x'],
    ],
    [
      'codex',
      'apply_patch',
      { command: PATCH },
      ['# *** Update File: a.js', '# *** Move to: ../b.js', '# @@ main', '  keep', '- old', '+ new'],
    ],
    [
      'gemini',
      'edit',
      { filePath: 'a', fileName: 'a', fileDiff: UNIFIED, originalContent: '…', newContent: '…' },
      ['a', '# @@ line 7', '  keep', '- -- old', '+ ++ new'],
    ],
  ])("in %s's %s", (agent, tool, input, lines) => {
    expect(shown(call(agent, tool, input))).toEqual(lines);
  });

  it("in OpenCode's edit, whose summary is not relative to its directory", () => {
    const files = JSON.stringify([{ file: 'a', patch: UNIFIED, status: 'modified', additions: 1, deletions: 1 }]);
    const details = Object.entries({ path: '/p/a', oldString: '-- old', newString: '++ new', files });
    const edit = { tool: 'edit', summary: 'p/a', details };
    expect(shown(edit)).toEqual(['path: /p/a', '# @@ line 7', '  keep', '- -- old', '+ ++ new']);
    expect(callHeadline(edit, '/p')).toBe('edit a');
    const write = (path) =>
      callHeadline({ tool: 'Write', summary: '', details: [['file_path', path]] }, '/srv/shop/perf');
    expect([write('/srv/shop/auth/token.js'), write('/etc/hosts')]).toEqual([
      'Write ../auth/token.js',
      'Write /etc/hosts',
    ]);
  });

  it('from which both texts can be read back', () => {
    const text = fc
      .array(fc.constantFrom('a', 'b', '+', '-', ' ', '\n'), { maxLength: 30 })
      .map((all) => `${all.join('')}.`);
    fc.assert(
      fc.property(text, text, (before, after) => {
        const lines = requestLines(call('claude', 'Edit', { file_path: 'f', old_string: before, new_string: after }));
        const side = (own) =>
          lines.flatMap((line) => ([own, 'context'].includes(line.kind) ? [line.text] : [])).join('\n');
        expect([side('removed'), side('added')]).toEqual([before, after]);
      }),
    );
  });

  it('also where the texts share no line of thousands', () => {
    const [before, after] = ['a', 'b'].map((letter) => Array.from({ length: 5000 }, (_, at) => letter + at));
    const lines = shown(
      call('claude', 'Edit', { old_string: before.join('\n'), new_string: after.join('\n'), file_path: 'f' }),
    );
    expect(lines).toEqual(['f', ...before.map((line) => `- ${line}`), ...after.map((line) => `+ ${line}`)]);
  });
});

describe('what is no edit is shown as it came', () => {
  it.each([
    ['an unknown field', 'claude', 'Write', { file_path: 'a', content: 'x', mode: '777' }, 'mode: 777'],
    [
      'an unknown field of one edit',
      'claude',
      'MultiEdit',
      { edits: [{ old_string: '', new_string: '', to: 'b' }] },
      '"to": "b"',
    ],
    ['a diff that is malformed', 'copilot', 'edit', { file_path: 'a', diff: '@@ -1,5 +1,5 @@\n?what' }, '?what'],
    ["another tool's content", 'claude', 'mcp__mail__send', { content: 'Hello' }, 'content: Hello'],
  ])('%s', (_, agent, tool, input, text) => {
    expect(shown(call(agent, tool, input)).join('\n')).toContain(text);
  });
});

it.each([
  ['claude', 'Write', { file_path: '/p/src/a', content: '' }, ['/p/src/a'], 'Write src/a'],
  ['claude', 'MultiEdit', { file_path: '/p2/a', edits: [] }, ['/p2/a'], 'MultiEdit /p2/a'],
  ['codex', 'apply_patch', { command: PATCH }, ['a.js', '../b.js'], 'Edit a.js, ../b.js'],
  ['claude', 'Bash', { command: 'cat /etc/hosts' }, [], 'Bash: cat /etc/hosts'],
])("the paths and the headline of %s's %s", (agent, tool, input, paths, headline) => {
  const request = call(agent, tool, input);
  expect([pathsOf(request), callHeadline(request, '/p')]).toEqual([paths, headline]);
});

it("reads where Codex's dialog says that a patch goes, also over several rows", () => {
  const rows = [
    '  Destination: /an/earlier/one',
    '  Would you like to make the following edits?',
    '  Destination: /a/long/',
    '  path.txt',
    '  Destination:',
    '  /b.txt',
    '',
  ];
  expect(pathsInDialog(call('codex', 'apply_patch', { command: PATCH }), rows)).toEqual(['/a/long/path.txt', '/b.txt']);
});
