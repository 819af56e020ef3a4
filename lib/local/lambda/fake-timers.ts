import type { Scheduler } from '../time/scheduler.js';
import type { Cancel } from '../time/timers.js';
import { Invocation } from './invocation.js';

class Timeout {
  constructor(readonly cancel: Cancel) {}
  ref(): this {
    return this;
  }
  unref(): this {
    return this;
  }
}

export interface TimerFunctions {
  setTimeout(run: (...args: unknown[]) => void, ms?: number, ...args: unknown[]): unknown;
  clearTimeout(timeout: unknown): void;
}

export function timerFunctions(schedule: (ms: number, run: () => void) => Cancel): TimerFunctions {
  return {
    setTimeout: (run, ms = 0, ...args) => new Timeout(schedule(Math.max(ms || 0, 0), () => run(...args))),
    clearTimeout: (timeout) => (timeout instanceof Timeout ? timeout.cancel() : undefined),
  };
}

/** A handler's timers: they end while the clock stands still, and die with their invocation. */
export function handlerTimers(
  scheduler: Scheduler,
): TimerFunctions & Record<'setImmediate' | 'clearImmediate', unknown> {
  const sleep = (ms: number, run: () => void): Cancel => {
    const invocation = Invocation.current.getStore();
    return scheduler.sleep(ms, () => {
      if (invocation && !invocation.killed) Invocation.current.run(invocation, run);
    });
  };
  const timers = timerFunctions((ms, run) => sleep(Math.max(ms, 1), run));
  return {
    ...timers,
    setImmediate: (run: (...args: unknown[]) => void, ...args: unknown[]) => new Timeout(sleep(0, () => run(...args))),
    clearImmediate: timers.clearTimeout,
  };
}
