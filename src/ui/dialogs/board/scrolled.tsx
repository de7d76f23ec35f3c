import { Box } from 'ink';
import type { ReactElement, ReactNode } from 'react';
import { Clickable } from '../../components/regions.tsx';

/** A column of text that the wheel scrolls, if some of it is out of sight. Elsewhere the wheel moves the selection. */
export function Scrolled({ isCut, children }: { isCut: boolean; children: ReactNode }): ReactElement {
  const column = { flexDirection: 'column', flexShrink: 0, children } as const;
  return isCut ? <Clickable target={{ kind: 'details' }} {...column} /> : <Box {...column} />;
}

/** The last line of such a text. `amount` is in words, such as `3 lines`. */
export function notShown(amount: string, scrollKeys: string | undefined): string {
  return `… ${amount} not shown${scrollKeys ? ` · ${scrollKeys}` : ''}`;
}
