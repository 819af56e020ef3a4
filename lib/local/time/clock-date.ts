/** A `Date` whose present is `now()`. Its instances are ordinary dates. */
export function dateOn(now: () => number): DateConstructor {
  return new Proxy(Date, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
    get: (target, name) => (name === 'now' ? now : Reflect.get(target, name)),
  });
}

/** For a library that reads the global clock. `run` is synchronous, so no other code sees the change. */
export function atTime<T>(time: number, run: () => T): T {
  const realNow = Date.now;
  Date.now = () => time;
  try {
    return run();
  } finally {
    Date.now = realNow;
  }
}
