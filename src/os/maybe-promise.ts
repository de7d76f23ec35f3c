/** Work that stays in the current tick unless a step has to wait. The keys after a binding must find its work done. */

export type MaybePromise<Value> = Value | Promise<Value>;

export function andThen<Value, Next>(
  value: MaybePromise<Value>,
  next: (value: Value) => MaybePromise<Next>,
): MaybePromise<Next> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** Stops at the first step that gives false, and says whether none did. */
export function inOrder<Item>(
  items: Item[],
  step: (item: Item) => MaybePromise<boolean>,
  from = 0,
): MaybePromise<boolean> {
  for (let at = from; at < items.length; at++) {
    const outcome = step(items[at]);
    if (outcome instanceof Promise) return outcome.then((ok) => ok && inOrder(items, step, at + 1));
    if (!outcome) return false;
  }
  return true;
}
