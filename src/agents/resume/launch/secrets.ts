/** Recognises secrets that no descriptor lists, by the name or the shape that they usually have. */

const SECRET_WORD = 'key|token|secret|password|passwd|credentials?|authorization|bearer';
const SECRET_NAME = new RegExp(`(${SECRET_WORD}|headers?)$|(^|[-_])(${SECRET_WORD})[-_]`, 'i');
/** A field of JSON or TOML. The `env` and `headers` of an MCP server hold secrets under any name. */
const SECRET_FIELD = new RegExp(
  `(${SECRET_WORD}|headers?|\\benv)(["']\\s*:|["']?\\s*=)|\\b(env|\\w*headers)\\.[\\w-]+\\s*=|\\bBearer\\s+\\S{8}`,
  'i',
);
/** A flag for another program inside a value, as in an MCP server's `args`, or a command that prints a key. */
const SECRET_ARGUMENT = new RegExp(`["'\\s]--?[\\w-]*(${SECRET_WORD})["'\\s=]|(${SECRET_WORD})_?helper`, 'i');
/** How the keys of well-known services begin. */
const KEY_SHAPE = /\b(sk-|gh[opsu]_|github_pat_|glpat-|xox[bp]-|AIza|AKIA)[\w-]{12}/;
const URL_WITH_LOGIN = /:\/\/[^/\s]+@/;

/** What a stored copy has in place of a secret. */
export const PLACEHOLDER = 'NOT-STORED';

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

export function holdsSecret(value: string): boolean {
  return (
    value === PLACEHOLDER ||
    [SECRET_FIELD, SECRET_ARGUMENT, KEY_SHAPE, URL_WITH_LOGIN].some((shape) => shape.test(value))
  );
}
