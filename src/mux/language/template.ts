import type { Word } from './syntax.ts';

/**
 * Puts a prompt's answers into its template: `%1` to `%9` by number, and the first `%%` for the next in turn. With one
 * more `%`, the answer is escaped for double quotes. In a block the words are already split, so an answer is only text.
 */
export function fillTemplate(template: Word, answers: string[]): Word {
  const fill = (text: string, { isSplit }: { isSplit: boolean }): string => {
    let turn = 0;
    return text.replace(/%([%1-9])(%?)/g, (marker, which: string, escaped: string) => {
      const answer = answers[which === '%' ? turn++ : Number(which) - 1];
      if (answer === undefined) return marker;
      return escaped && !isSplit ? answer.replace(/["\\$;~]/g, '\\$&') : answer;
    });
  };
  const fillWord = (word: Word, { isSplit }: { isSplit: boolean }): Word =>
    typeof word === 'string'
      ? fill(word, { isSplit })
      : word.map((command) => ({ ...command, words: command.words.map((each) => fillWord(each, { isSplit: true })) }));
  return fillWord(template, { isSplit: false });
}
