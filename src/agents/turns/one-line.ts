/** A prompt, or a reply in Markdown, as one line whose start says the most, since a screen may show only that. */

const MAX_SUMMARY_LENGTH = 400;
/** A text this short is read at a glance, and keeps its order. */
const GLANCE_LENGTH = 80;
/** Titles ask for the same lines on every frame. */
const REMEMBERED_LINES = 256;

const FENCE = /^\s*(`{3,}|~{3,})/;
const LIST_MARK = /^(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?/;
const HEADING = /^#{1,6}\s|^\*\*[^*.?!]+\*\*:?$/;
const TABLE_ROW_OR_RULE = /^\||^[-*_=\s]{3,}$/;
const INLINE_MARKUP =
  /`([^`]+)`|!?\[([^[\]]+)\]\([^()\s]*\)|(?<![\w*])(\*{1,3})(?!\s)((?:`[^`]+`|[^*`]){1,500})(?<!\s)\3(?![\w*])/g;
const QUESTION_END = /[?？؟]["'”’)]*$/;
const SENTENCE_GAP = /(?<=[.!?؟])\s+(?=\P{Ll})|(?<=[。！？])/u;

interface Block {
  text: string;
  isListItem: boolean;
}

function withoutMarkup(text: string): string {
  return text.replace(INLINE_MARKUP, (_, code, label, _mark, stressed) => code ?? withoutMarkup(label ?? stressed));
}

export function withoutLineBreaks(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Its paragraphs and list items. Code, tables and headings are left out. */
function proseOf(markdown: string): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let fence: string | undefined;
  for (const row of markdown.split('\n')) {
    const line = row.replace(/^[\s>]+/, '').trimEnd();
    const mark = FENCE.exec(line)?.[1];
    const isCode = fence !== undefined || mark !== undefined;
    if (fence === undefined) fence = mark;
    else if (mark?.startsWith(fence)) fence = undefined;
    if (isCode || line === '' || HEADING.test(line) || TABLE_ROW_OR_RULE.test(line)) open = undefined;
    else if (open && !LIST_MARK.test(line)) open.text += ` ${line}`;
    else {
      open = { text: line.replace(LIST_MARK, ''), isListItem: LIST_MARK.test(line) };
      blocks.push(open);
    }
  }
  return blocks.map((block) => ({ ...block, text: withoutLineBreaks(withoutMarkup(block.text)) }));
}

function joined(texts: string[]): string {
  const gapAfter = (text: string): string => (/[.!?:;,。！？：]$/.test(text) ? ' ' : '; ');
  return texts.map((text, at) => (at === 0 ? text : gapAfter(texts[at - 1]) + text)).join('');
}

/** The question in its last paragraph or in the list after that. A short sentence before it is kept, as its reason. */
function closingQuestion(blocks: Block[]): string | undefined {
  const lastParagraph = Math.max(
    0,
    blocks.findLastIndex(({ isListItem }) => !isListItem),
  );
  const sentences = blocks.slice(lastParagraph).flatMap(({ text }) => text.split(SENTENCE_GAP));
  const at = sentences.findIndex((sentence) => QUESTION_END.test(sentence));
  if (at < 0) return undefined;
  const reason = sentences[at - 1] ?? blocks[lastParagraph - 1]?.text.split(SENTENCE_GAP).at(-1) ?? '';
  const keepsReason = /[.!。！]$/.test(reason) && reason.length <= GLANCE_LENGTH / 2;
  return joined([...(keepsReason ? [reason] : []), ...sentences.slice(at)]);
}

function gistOf(reply: string): string {
  const blocks = proseOf(reply);
  const whole = joined(blocks.map(({ text }) => text));
  if (whole === '') return withoutLineBreaks(reply.replace(/^ *(`{3,}|~{3,}).*$|^#{1,6}\s|\*\*/gm, ''));
  return (whole.length > GLANCE_LENGTH && closingQuestion(blocks)) || whole;
}

function remembered(lineOf: (text: string) => string): (text: string) => string {
  const lines = new Map<string, string>();
  return (text) => {
    const known = lines.get(text);
    if (known !== undefined) return known;
    const whole = lineOf(text);
    const line = whole.length > MAX_SUMMARY_LENGTH ? `${whole.slice(0, MAX_SUMMARY_LENGTH - 1)}…` : whole;
    if (lines.size >= REMEMBERED_LINES) lines.clear();
    lines.set(text, line);
    return line;
  };
}

export const taskLine = remembered(withoutLineBreaks);

/** A reply that closes with a question starts at that question. Any other starts at its first paragraph. */
export const replyLine = remembered(gistOf);
