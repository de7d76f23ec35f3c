import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Role } from '../../../agents/transcripts/conversation.ts';
import { textWidth } from '../../../vt/unicode/width.ts';
import type { Span } from '../../chrome/text.ts';
import { Rule } from '../../components/frame.tsx';
import { Footer, KeyHints } from '../../components/key-hints.tsx';
import { each, Label, Paragraph, Spans } from '../../components/label.tsx';
import { Cursor, FILL, Line, Opaque, useCanvas } from '../../components/regions.tsx';
import { SearchField } from '../../components/text-field.tsx';
import type { TextStyle, Theme } from '../../theme.ts';
import type { ConversationProps } from './conversation.ts';
import { GAP, type Row, TAB } from './rows.ts';

/** The heading, the rule and the footer. */
const FIXED_LINES = 3;
/** The bar beside the marked message, the role's sign, a space, and a margin on the right. */
const FIXED_COLUMNS = 4;
/** A match that starts or ends further than this from a row is not shown in it. */
const MATCH_REACH = 256;

/** Roles differ by sign as well as by style. */
const SIGNS: Record<Role, string> = { user: '›', agent: ' ', tool: '·', note: '─' };

function styleOf(role: Role, theme: Theme): TextStyle | undefined {
  if (role === 'agent') return undefined;
  return role === 'user' ? theme.accent : theme.muted;
}

function spansOf({ message, start, end }: Row, { pattern, match }: ConversationProps, theme: Theme): Span[] {
  const spans: Span[] = [];
  let at = start;
  const addUpTo = (offset: number, style: TextStyle | undefined): void => {
    const until = Math.min(offset, end);
    if (until > at) spans.push({ text: message.text.slice(at, until).replaceAll('\t', TAB), style });
    at = Math.max(at, until);
  };
  const plain = styleOf(message.role, theme);
  const from = Math.max(0, start - MATCH_REACH);
  for (const found of pattern ? message.text.slice(from, end + MATCH_REACH).matchAll(pattern) : []) {
    const offset = from + found.index;
    const isCurrent = match?.messageId === message.id && match.offset === offset;
    addUpTo(offset, plain);
    addUpTo(offset + found[0].length, isCurrent ? theme.alert : theme.match);
  }
  addUpTo(end, plain);
  // Spaces that hang over the end would be drawn as an ellipsis.
  return spans.map((span, index) => (index === spans.length - 1 ? { ...span, text: span.text.trimEnd() } : span));
}

function gutterOf({ message: { role }, start, indent }: Row, isMarked: boolean, theme: Theme): Span[] {
  const sign = start === 0 || role === 'user' ? SIGNS[role] : ' ';
  return [
    isMarked ? { text: '▌', style: theme.accent } : { text: ' ' },
    { text: sign.padEnd(2 + indent), style: styleOf(role, theme) },
  ];
}

function Heading({ title, typedQuery, status, isEmpty }: ConversationProps): ReactElement {
  const { theme, width } = useCanvas();
  const note = isEmpty ? undefined : status;
  const noteWidth = Math.min(textWidth(note?.text ?? '') + 2, Math.floor((2 * width) / 3));
  return (
    <Box height={1} flexShrink={0}>
      <Line {...FILL} background={theme.surface}>
        <Box width={1} />
        {typedQuery ? (
          <SearchField title="Search" query={typedQuery} placeholder="text, newest first" />
        ) : (
          <>
            <Label text={title} style={theme.accent} flexShrink={1} />
            <Label text="conversation" style={theme.muted} marginLeft={2} {...FILL} />
          </>
        )}
      </Line>
      {note && (
        <Line width={noteWidth} background={theme.surface}>
          <Label
            text={note.text}
            style={note.isError ? theme.states.error : undefined}
            cuts="start"
            marginX={1}
            flexShrink={1}
          />
        </Line>
      )}
    </Box>
  );
}

function Hints(props: Record<'isTyping' | 'hasQuery' | 'isEmpty' | 'canGoToAgent', boolean>): ReactElement {
  const { isTyping, hasQuery, isEmpty, canGoToAgent } = props;
  if (isTyping)
    return (
      <KeyHints
        hints={[
          ['Enter', 'stays here'],
          ['Esc', 'cancels'],
        ]}
      />
    );
  return (
    <KeyHints
      hints={[
        ['q', 'closes'],
        hasQuery && ['n N', 'older, newer'],
        !isEmpty && ['/', 'finds'],
        !isEmpty && ['y', 'copies'],
        !isEmpty && ['←→', 'message'],
        !isEmpty && ['↑↓', 'scroll'],
        canGoToAgent && ['Enter', 'goes to the agent'],
      ]}
    />
  );
}

export function ConversationView(props: ConversationProps): ReactElement {
  const { position, status, isEmpty, typedQuery } = props;
  const { theme, width, height } = useCanvas();
  position.size = { width: Math.max(1, width - FIXED_COLUMNS), height: Math.max(1, height - FIXED_LINES) };
  const rows = position.visibleRows();
  const marked = position.markedIn(rows);
  return (
    <Opaque {...FILL}>
      {!typedQuery && <Cursor isVisible={false} />}
      <Heading {...props} />
      <Box {...FILL} flexDirection="column" overflowY="hidden">
        {isEmpty && (
          <Paragraph
            text={status?.text ?? 'Nothing has been said yet.'}
            style={status?.isError ? theme.states.error : theme.muted}
          />
        )}
        {each(rows, (row, index) => (
          <Line target={{ kind: 'row', index }} marginRight={1}>
            {row.start !== GAP && (
              <Spans spans={[...gutterOf(row, row.message === marked, theme), ...spansOf(row, props, theme)]} />
            )}
          </Line>
        ))}
      </Box>
      <Rule label={position.isAtEnd ? undefined : '↓ more below; G goes to the end'} />
      <Footer marginX={1}>
        <Hints
          isTyping={typedQuery !== undefined}
          hasQuery={props.pattern !== undefined}
          isEmpty={isEmpty}
          canGoToAgent={props.canGoToAgent}
        />
      </Footer>
    </Opaque>
  );
}
