import type { ReactElement } from 'react';
import { BigDigits } from '../../components/big-digits.tsx';
import type { ClockProps } from './clock.ts';

export function ClockView({ rect, time, date }: ClockProps): ReactElement {
  return <BigDigits rect={rect} text={time} caption={date} isActive />;
}
