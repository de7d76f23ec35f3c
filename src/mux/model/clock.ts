let lastInstant = 0;

/** Milliseconds since the epoch, never the same twice, so that events within one millisecond keep their order. */
export function now(): number {
  lastInstant = Math.max(Date.now(), lastInstant + 0.001);
  return lastInstant;
}
