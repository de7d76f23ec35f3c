/** What each stand-in is asked, and what it then does. Only its edits are real: it runs no command. */

export type Step =
  /** Shows a line of activity, such as `Read src/a.ts`, and what came of it. */
  | { kind: 'show'; action: string; result?: string }
  | { kind: 'say'; text: string }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'edit'; path: string; replacements: [before: string, after: string][] }
  /** Waits for permission. If that is refused, the turn ends with the reply `ifDenied`. */
  | { kind: 'ask'; command: string; ifDenied: string }
  | { kind: 'work'; activity: string; seconds: number };

export interface Script {
  steps: Step[];
  ending: { state: 'done' | 'error'; text: string };
}

export interface Role extends Script {
  name: string;
  branch: string;
  task: string;
  /** What the user can try with it. `PREFIX` stands for the prefix key. */
  hint: string;
}

const AUTH: Role = {
  name: 'auth',
  branch: 'expire-tokens',
  task: 'Make login tokens expire after 15 minutes',
  hint: 'PREFIX v reviews its changes.',
  steps: [
    { kind: 'show', action: 'Read src/auth/token.ts' },
    { kind: 'say', text: 'Nothing checks whether a token has expired.' },
    {
      kind: 'edit',
      path: 'src/auth/token.ts',
      replacements: [
        ['24 * 60 * 60', '15 * 60'],
        ['(token: string): string {', '(token: string, now: number): string | undefined {'],
        ['  return claims', '  if (claims.expiresAt <= now) return undefined;\n  return claims'],
      ],
    },
    {
      kind: 'edit',
      path: 'src/auth/session.ts',
      replacements: [['userOf(token)', 'userOf(token, Date.now() / 1000)']],
    },
    {
      kind: 'write',
      path: 'test/token.test.ts',
      content: `import { expect, it } from 'vitest';
import { issueToken, userOf } from '../src/auth/token.ts';

it('refuses a token after 15 minutes', () => {
  const token = issueToken('user-1', 0);
  expect(userOf(token, 899)).toBe('user-1');
  expect(userOf(token, 900)).toBeUndefined();
});
`,
    },
  ],
  ending: { state: 'done', text: 'Tokens expire after 15 minutes, and an expired one is refused. I added a test.' },
};

const BILLING: Role = {
  name: 'billing',
  branch: 'invoice-currency',
  task: 'Add a currency to invoices',
  hint: 'Answer it here, or from the board: PREFIX A.',
  steps: [
    { kind: 'show', action: 'Read src/billing/invoice.ts' },
    {
      kind: 'edit',
      path: 'src/billing/invoice.ts',
      replacements: [['  totalCents: number;\n', "  totalCents: number;\n  currency: 'EUR' | 'GBP' | 'USD';\n"]],
    },
    {
      kind: 'write',
      path: 'migrations/007-currency.sql',
      content: "ALTER TABLE invoices ADD COLUMN currency text NOT NULL DEFAULT 'USD';\n",
    },
    { kind: 'say', text: 'The database needs the new column first.' },
    {
      kind: 'ask',
      command: 'npm run db:migrate',
      ifDenied: 'I left the database alone. The migration is ready for you to run.',
    },
    { kind: 'show', action: 'Run npm run db:migrate', result: '1 applied' },
  ],
  ending: { state: 'done', text: 'Invoices have a currency, and the existing ones are in USD.' },
};

const SEARCH: Role = {
  name: 'search',
  branch: 'faster-search',
  task: 'Find out why product search is slow',
  hint: 'It works for ten minutes. Ctrl+c interrupts it.',
  steps: [
    { kind: 'show', action: 'Read src/search/query.ts' },
    { kind: 'say', text: 'Every search goes to the database.' },
    { kind: 'show', action: 'Run npm run bench -- search' },
    { kind: 'work', activity: 'Replaying 5,000 searches', seconds: 600 },
  ],
  ending: { state: 'done', text: 'Each search scans the whole products table. An index on the name would fix it.' },
};

const DEPS: Role = {
  name: 'deps',
  branch: 'upgrade-deps',
  task: 'Upgrade the dependencies',
  hint: 'It fails on purpose.',
  steps: [
    { kind: 'show', action: 'Read package.json' },
    { kind: 'show', action: 'Run npm outdated', result: '6 packages are behind' },
  ],
  ending: { state: 'error', text: 'The API is overloaded (529)' },
};

export const ROLES: Role[] = [AUTH, BILLING, SEARCH, DEPS];

/** For any other prompt, such as the notes of a review. It makes a change, so that the turn has one to review. */
export function scriptForPrompt(prompt: string, name: string, turn: number): Script {
  const path = `notes/${name}-${turn}.md`;
  return {
    steps: [{ kind: 'write', path, content: `${prompt}\n` }],
    ending: { state: 'done', text: `A stand-in cannot do what you ask, so I only saved your prompt in ${path}.` },
  };
}
