/** Finds the syntax of a file with highlight.js. Only the highlighter's process loads this. */
import { basename, extname } from 'node:path';
import { runInNewContext } from 'node:vm';
import hljs from 'highlight.js/lib/common';
import clojure from 'highlight.js/lib/languages/clojure';
import cmake from 'highlight.js/lib/languages/cmake';
import dart from 'highlight.js/lib/languages/dart';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import elixir from 'highlight.js/lib/languages/elixir';
import erlang from 'highlight.js/lib/languages/erlang';
import fsharp from 'highlight.js/lib/languages/fsharp';
import groovy from 'highlight.js/lib/languages/groovy';
import haskell from 'highlight.js/lib/languages/haskell';
import julia from 'highlight.js/lib/languages/julia';
import latex from 'highlight.js/lib/languages/latex';
import nix from 'highlight.js/lib/languages/nix';
import ocaml from 'highlight.js/lib/languages/ocaml';
import powershell from 'highlight.js/lib/languages/powershell';
import protobuf from 'highlight.js/lib/languages/protobuf';
import scala from 'highlight.js/lib/languages/scala';
import { encodeRun, type TokenKind } from './tokens.ts';

/** A grammar's patterns can run away on odd text, and the files behind it are waiting. */
const MAX_HIGHLIGHT_MS = 5000;

const MORE_LANGUAGES = {
  ...{ clojure, cmake, dart, dockerfile, elixir, erlang, fsharp, groovy },
  ...{ haskell, julia, latex, nix, ocaml, powershell, protobuf, scala },
};
for (const [name, grammar] of Object.entries(MORE_LANGUAGES)) hljs.registerLanguage(name, grammar);

/** Extensions, whole names and interpreters that highlight.js does not know by itself. */
const ALIASES = {
  bash: ['.bashrc', '.zshrc', '.profile', 'dash', 'ksh'],
  cmake: ['cmakelists.txt'],
  groovy: ['gradle', 'jenkinsfile'],
  ini: ['cfg', '.env', '.editorconfig', '.gitconfig'],
  javascript: ['node'],
  julia: ['jl'],
  ruby: ['gemfile', 'rakefile', 'rake'],
  xml: ['vue', 'svelte', 'htm', 'csproj'],
};
for (const [languageName, aliases] of Object.entries(ALIASES)) hljs.registerAliases(aliases, { languageName });

/** By the first class of a scope. A scope that is not here keeps the kind of the one around it. */
const KINDS = new Map<string, TokenKind>(
  Object.entries({
    plain: ['subst'],
    keyword: ['keyword', 'meta', 'doctag', 'selector-tag', 'bullet'],
    string: ['string', 'regexp', 'code', 'link', 'addition'],
    constant: ['number', 'literal', 'symbol', 'variable', 'template-variable', 'deletion'],
    comment: ['comment', 'quote'],
    type: ['type', 'built_in', 'selector-class', 'selector-id', 'selector-pseudo'],
    name: ['title', 'section', 'name', 'strong'],
    property: ['attr', 'attribute', 'selector-attr'],
  }).flatMap(([kind, scopes]) => scopes.map((scope) => [`hljs-${scope}`, kind as TokenKind] as const)),
);

function languageOf(path: string, text: string): string | undefined {
  const name = basename(path).toLowerCase();
  const interpreter = /^#!\S*\/(?:env +(?:-S +)?)?([a-z]+)/.exec(text.slice(0, 200))?.[1];
  const isScript = interpreter !== undefined && extname(name) === '';
  const guesses = isScript ? [interpreter] : [name, extname(name).slice(1), /^dockerfile|^\.env/.exec(name)?.[0]];
  return guesses.find((guess) => guess && hljs.getLanguage(guess));
}

/** highlight.js writes only spans, and text in which each entity stands for one character. */
function runsOf(html: string): string {
  const open: TokenKind[] = ['plain'];
  let runs = '';
  for (const [token, classes, text] of html.matchAll(/<span class="([^"]*)">|<\/span>|\n|([^<\n]+)/g)) {
    const kind = open[open.length - 1];
    if (text !== undefined) runs += encodeRun(kind, text.replace(/&[^;]+;/g, '&').length);
    else if (token === '\n') runs += token;
    else if (classes === undefined) open.pop();
    else open.push(classes.includes(' class_') ? 'type' : (KINDS.get(classes.split(' ')[0]) ?? kind));
  }
  return runs;
}

export const OPERATIONS = {
  /** Gives the runs that tokens.ts describes, or none for a language that is not known. */
  async highlight({ path, text }: { path: string; text: string }): Promise<string> {
    const language = languageOf(path, text);
    if (!language) return '';
    const run = (): string => hljs.highlight(text, { language, ignoreIllegals: true }).value;
    return runsOf(runInNewContext('run()', { run }, { timeout: MAX_HIGHLIGHT_MS }));
  },
};

export type Operations = typeof OPERATIONS;
