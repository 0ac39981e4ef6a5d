// Polyfills for browser globals that Vega needs and JavaScriptCore lacks. Import this before Vega.

/** Replaces `structuredClone`. Specs contain only plain data and functions, which need no copy. */
function deepClone(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(deepClone);
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) copy[key] = deepClone(copy[key]);
  return copy;
}

const noop = () => undefined;

Object.assign(globalThis, {
  structuredClone: deepClone,
  setTimeout: (callback: () => void) => void Promise.resolve().then(callback),
  clearTimeout: noop,
  setInterval: noop,
  clearInterval: noop,
  console: { log: noop, info: noop, warn: noop, error: noop },
});
