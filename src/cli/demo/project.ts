/** The files of the small shop that the stand-ins work on, by their paths. */

export const PROJECT_FILES: Record<string, string> = {
  'README.md': '# shop\n\nA made-up project for `qtm demo`. It is deleted when the demo ends.\n',
  'package.json': '{\n  "name": "shop",\n  "private": true,\n  "type": "module"\n}\n',
  'src/auth/token.ts': `import { sign, verify } from './signing.ts';

/** How long a token is good for. */
const LIFETIME_SECONDS = 24 * 60 * 60;

export function issueToken(userId: string, now: number): string {
  return sign({ userId, expiresAt: now + LIFETIME_SECONDS });
}

export function userOf(token: string): string {
  const claims = verify(token);
  return claims.userId;
}
`,
  'src/auth/session.ts': `import { userOf } from './token.ts';

export function currentUser(request: Request): string | undefined {
  const token = request.headers.get('authorization');
  return token ? userOf(token) : undefined;
}
`,
  'src/billing/invoice.ts': `export interface Invoice {
  id: string;
  totalCents: number;
}
`,
  'src/search/query.ts': `import { database } from '../database.ts';

export function search(words: string): Promise<string[]> {
  return database.productsMatching(words);
}
`,
};
