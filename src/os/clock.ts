/**
 * Milliseconds on a clock that never steps, for deadlines and durations. Every process on the machine reads the same
 * clock until the next boot, so a time from it can pass from one server to the next. It is no date.
 */
export function monotonicMs(): number {
  const [seconds, nanoseconds] = process.hrtime();
  return seconds * 1000 + nanoseconds / 1e6;
}
