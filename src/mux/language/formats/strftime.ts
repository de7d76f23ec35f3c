/** strftime in the C locale and the local time zone, with GNU's flags (`%-d`, `%_H`, `%^a`) and widths. */
const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const DAY_MS = 86_400_000;

type NumberField = readonly [width: number, padding: '0' | ' ', value: (time: Date) => number];

const NUMBERS: Readonly<Record<string, NumberField>> = {
  C: [2, '0', (time) => Math.floor(time.getFullYear() / 100)],
  d: [2, '0', (time) => time.getDate()],
  e: [2, ' ', (time) => time.getDate()],
  G: [1, '0', (time) => thursdayOf(time).getFullYear()],
  g: [2, '0', (time) => thursdayOf(time).getFullYear() % 100],
  H: [2, '0', (time) => time.getHours()],
  I: [2, '0', (time) => time.getHours() % 12 || 12],
  j: [3, '0', (time) => dayOfYear(time) + 1],
  k: [2, ' ', (time) => time.getHours()],
  l: [2, ' ', (time) => time.getHours() % 12 || 12],
  M: [2, '0', (time) => time.getMinutes()],
  m: [2, '0', (time) => time.getMonth() + 1],
  S: [2, '0', (time) => time.getSeconds()],
  s: [1, ' ', (time) => Math.floor(time.getTime() / 1000)],
  U: [2, '0', (time) => Math.floor((dayOfYear(time) + 7 - time.getDay()) / 7)],
  u: [1, '0', (time) => daysSinceMonday(time) + 1],
  V: [2, '0', (time) => Math.floor(dayOfYear(thursdayOf(time)) / 7) + 1],
  W: [2, '0', (time) => Math.floor((dayOfYear(time) + 7 - daysSinceMonday(time)) / 7)],
  w: [1, '0', (time) => time.getDay()],
  Y: [1, '0', (time) => time.getFullYear()],
  y: [2, '0', (time) => time.getFullYear() % 100],
};

const WORDS: Readonly<Record<string, (time: Date) => string>> = {
  A: (time) => DAYS[time.getDay()],
  a: (time) => DAYS[time.getDay()].slice(0, 3),
  B: (time) => MONTHS[time.getMonth()],
  b: (time) => MONTHS[time.getMonth()].slice(0, 3),
  P: (time) => (time.getHours() < 12 ? 'am' : 'pm'),
  p: (time) => (time.getHours() < 12 ? 'AM' : 'PM'),
  Z: zoneName,
  z: (time) => /GMT([+-]\d{4})/.exec(time.toTimeString())?.[1] ?? '',
};

const SHORTHANDS: Readonly<Record<string, string>> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  h: '%b',
  n: '\n',
  R: '%H:%M',
  r: '%I:%M:%S %p',
  T: '%H:%M:%S',
  t: '\t',
  X: '%H:%M:%S',
  x: '%m/%d/%y',
};

function dayOfYear(time: Date): number {
  return (Date.UTC(time.getFullYear(), time.getMonth(), time.getDate()) - Date.UTC(time.getFullYear(), 0)) / DAY_MS;
}

function daysSinceMonday(time: Date): number {
  return (time.getDay() + 6) % 7;
}

/** An ISO week belongs to the year of its Thursday. */
function thursdayOf(time: Date): Date {
  return new Date(time.getFullYear(), time.getMonth(), time.getDate() + 3 - daysSinceMonday(time), 12);
}

/** A locale knows only the abbreviations of its own region, and says `GMT+2` for the rest. */
function zoneName(time: Date): string {
  let name = '';
  for (const locale of ['en-US', 'en-GB', 'en-AU', 'en-IN']) {
    name = time.toLocaleTimeString(locale, { timeZoneName: 'short' }).split(' ').at(-1) ?? '';
    if (!/\d/.test(name)) break;
  }
  return name;
}

/** An unknown conversion is kept as written. */
export function strftime(format: string, time: Date): string {
  return format.replace(
    /%([-_0^]*)([1-9]\d?)?[EO]?([A-Za-z%])/g,
    (written, flags: string, width = '0', letter: string) => {
      if (letter in NUMBERS) {
        const [defaultWidth, defaultPadding, value] = NUMBERS[letter];
        const zeroOrDefault = flags.includes('0') ? '0' : defaultPadding;
        const padding = flags.includes('_') ? ' ' : zeroOrDefault;
        return `${value(time)}`.padStart(flags.includes('-') ? 0 : Math.max(defaultWidth, Number(width)), padding);
      }
      if (letter === '%') return letter;
      const word = letter in SHORTHANDS ? strftime(SHORTHANDS[letter], time) : WORDS[letter]?.(time);
      if (word === undefined) return written;
      return (flags.includes('^') ? word.toUpperCase() : word).padStart(Number(width));
    },
  );
}

/** `t/p`: the further back a time is, the coarser it is shown. */
export function briefTime(time: Date, now: Date): string {
  const ageMs = now.getTime() - time.getTime();
  const ageMonths = (now.getFullYear() - time.getFullYear()) * 12 + now.getMonth() - time.getMonth();
  if (ageMs < DAY_MS) return strftime('%H:%M', time);
  if (ageMonths === 0 || ageMs < 28 * DAY_MS) return strftime('%a%d', time);
  return strftime(ageMonths < 12 ? '%d%b' : '%b%y', time);
}
