/**
 * Keeps values that come from programs from being read as formats.
 *
 * While a format expands, each character of such a value that means something to the language or to strftime is
 * replaced by a stand-in from the noncharacters that Unicode reserves for internal use. A stand-in matches no
 * syntax, however often the text is cut, joined or expanded again, and only the finished result is revealed.
 * One code unit stands for one, so an index into the revealed text is also an index into the concealed text.
 */
const SYNTAX = '#%,:;{}[]()';
const FIRST_STAND_IN = 0xfdd0;
const SYNTAX_PATTERN = /[#%,:;{}[\]()]/g;
const STAND_IN_PATTERN = /[\ufdd0-\ufdda]/g;

/** Admits text that is meant to be read as a format. */
export function admit(text: string): string {
  return text.replace(STAND_IN_PATTERN, '\ufffd');
}

/** Admits text that must stay literal. */
export function conceal(text: string): string {
  return admit(text).replace(SYNTAX_PATTERN, (syntax) => String.fromCharCode(FIRST_STAND_IN + SYNTAX.indexOf(syntax)));
}

export function reveal(text: string): string {
  return text.replace(STAND_IN_PATTERN, (standIn) => SYNTAX[standIn.charCodeAt(0) - FIRST_STAND_IN]);
}
