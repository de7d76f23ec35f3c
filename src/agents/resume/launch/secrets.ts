/** Recognises secrets that no descriptor lists, by the name or the shape that they usually have. */

const SECRET_WORD = 'key|token|secret|password|passwd|credentials?|authorization|bearer';
const SECRET_NAME = new RegExp(`(${SECRET_WORD}|headers?)$|(^|[-_])(${SECRET_WORD})[-_]`, 'i');
/** A field of JSON or TOML. The `env` and `headers` of an MCP server hold secrets under any name. */
const SECRET_FIELD = new RegExp(
  `(${SECRET_WORD}|headers?|\\benv)(["']\\s*:|["']?\\s*=)|\\b(env|\\w*headers)\\.[\\w-]+\\s*=|\\bBearer\\s+\\S{8}`,
  'i',
);
const URL_WITH_LOGIN = /:\/\/[^/\s]+@/;

/** What a stored copy has in place of a secret. */
export const PLACEHOLDER = 'NOT-STORED';

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

export function holdsSecret(value: string): boolean {
  return value === PLACEHOLDER || SECRET_FIELD.test(value) || URL_WITH_LOGIN.test(value);
}
