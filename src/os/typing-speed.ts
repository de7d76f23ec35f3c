/**
 * Makes V8 optimise code sooner in a process through which a person types. A key passes through many small functions,
 * each once, so by V8's own rule they stay slow for thousands of keys.
 */

/** Optimising costs CPU, and V8 refuses stored bytecode once a flag has changed, so a few keys are not worth it. */
const KEYS_BEFORE_OPTIMIZING = 40;
/** Bytes of bytecode that a function runs between V8's looks at it. The default is 67,584. */
const INTERRUPT_BUDGET = 2000;

let keyCount = 0;

export function noteTyping(): void {
  // This is the V8 of Node 20. Later ones lack the flag, and would print an error.
  if (++keyCount !== KEYS_BEFORE_OPTIMIZING || !process.versions.v8.startsWith('11.3.')) return;
  process.getBuiltinModule('node:v8').setFlagsFromString(`--interrupt-budget=${INTERRUPT_BUDGET}`);
}
