/** Lays out a status line or title that the user wrote, with its `#[...]` styles, as tmux does. */
import type { ClickTarget } from '../click-target.ts';
import type { StyledText } from '../scene.ts';
import type { TextStyle } from '../theme.ts';
import { parseColor, parseStyle, styleWords } from '../user-style.ts';
import { clean, leading, type Span, spansWidth, trailing } from './text.ts';

type Part = 'left' | 'list' | 'after' | 'centre' | 'right';

interface Parts extends Record<Part, Span[]> {
  listAlign: string;
  /** The columns of the list that must stay in view. */
  focus: [from: number, to: number];
  fill?: string;
}

function rangeTarget(range: string): ClickTarget | undefined {
  const [kind, index] = range.split('|');
  if (kind === 'left' || kind === 'right' || kind === 'queue' || kind === 'board') return { kind };
  if (kind === 'user' || kind === 'session' || kind === 'pane') return { kind: 'range', type: kind, name: index ?? '' };
  return kind === 'window' ? { kind, index: Number(index) } : undefined;
}

function readParts(text: StyledText, initial: TextStyle): Parts {
  const parts: Parts = { left: [], list: [], after: [], centre: [], right: [], listAlign: 'left', focus: [0, 0] };
  let [base, style] = [initial, initial];
  let [align, list, hasListed] = ['left', 'off', false];
  let target: ClickTarget | undefined;
  for (const segment of text) {
    if (segment.kind === 'text') {
      const span = { text: clean(segment.text), style, target };
      const aligned = align === 'left' ? 'left' : align === 'right' ? 'right' : 'centre';
      if (list === 'focus' && parts.focus[1] === 0) parts.focus[0] = spansWidth(parts.list);
      if (!list.endsWith('marker'))
        parts[list !== 'off' ? 'list' : hasListed && align === parts.listAlign ? 'after' : aligned].push(span);
      if (list === 'focus') parts.focus[1] = spansWidth(parts.list);
      continue;
    }
    const previous = style;
    style = parseStyle(segment.style, style, base) ?? style;
    for (const [word, value] of styleWords(segment.style).map((each) => each.split('='))) {
      if (word === 'align' || word === 'noalign') align = value ?? 'left';
      else if (word === 'list' || word === 'nolist') list = value ?? 'off';
      else if (word === 'range' || word === 'norange') target = rangeTarget(value ?? '');
      else if (word === 'push-default' || word === 'pop-default') base = word === 'push-default' ? previous : initial;
      else if (word === 'fill') parts.fill = parseColor(value ?? '') || undefined;
    }
    if (list !== 'off' && !hasListed) [parts.listAlign, hasListed] = [align, true];
  }
  return parts;
}

/** The columns from `from` up to `from + width`. */
export function sliceSpans(spans: Span[], from: number, width: number): Span[] {
  let x = 0;
  return spans.flatMap((span) => {
    const size = spansWidth([span]);
    const [start, end] = [Math.max(from - x, 0), Math.min(from + width - x, size)];
    x += size;
    return end > start ? [{ ...span, text: leading(trailing(span.text, size - start), end - start) }] : [];
  });
}

/** A line without alignment, such as a title. */
export function styledSpans(text: StyledText, base: TextStyle): Span[] {
  const { left, list, after, centre, right } = readParts(text, base);
  return [...left, ...list, ...after, ...centre, ...right];
}

function visibleList({ list, focus }: Parts, room: number, style: TextStyle): Span[] {
  const total = spansWidth(list);
  if (total <= room) return list;
  const start = Math.max(0, Math.min(Math.floor((focus[0] + focus[1] - room) / 2), total - room));
  const [before, after] = [start > 0 ? '<' : '', start + room < total ? '>' : ''];
  const inner = sliceSpans(list, start + before.length, room - before.length - after.length);
  return room < 2 ? [] : [{ text: before, style }, ...inner, { text: after, style }];
}

/** Exactly `width` columns. When room is short the centre gives way first, then the list, the right and the left. */
export function layOutLine(text: StyledText, base: TextStyle, width: number, filler = ' '): Span[] {
  const parts = readParts(text, base);
  const left = sliceSpans(parts.left, 0, width);
  const rightRoom = Math.min(spansWidth(parts.right), width - spansWidth(left));
  const right = sliceSpans(parts.right, spansWidth(parts.right) - rightRoom, rightRoom);
  const room = width - spansWidth(left) - spansWidth(right);
  const after = sliceSpans(parts.after, 0, room);
  const list = [...visibleList(parts, room - spansWidth(after), base), ...after];
  const centre = sliceSpans(parts.centre, 0, room - spansWidth(list));

  const { listAlign } = parts;
  const [first, middle, last] = [
    listAlign === 'left' ? list : [],
    listAlign.endsWith('centre') ? [...centre, ...list] : centre,
    listAlign === 'right' ? list : [],
  ];
  const spare = room - spansWidth([...first, ...middle, ...last]);
  const absolute = Math.floor((width - spansWidth(middle)) / 2) - spansWidth(left);
  const lead = listAlign === 'absolute-centre' ? Math.max(0, Math.min(absolute, spare)) : Math.floor(spare / 2);
  const gap = (size: number): Span => ({
    text: filler.repeat(size),
    style: { ...base, backgroundColor: parts.fill ?? base.backgroundColor },
  });
  return [...left, ...first, gap(lead), ...middle, gap(spare - lead), ...last, ...right];
}
