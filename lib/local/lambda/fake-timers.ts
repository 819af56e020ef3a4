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
export function handlerTimers(scheduler: Scheduler): TimerFunctions {
  return timerFunctions((ms, run) => {
    const invocation = Invocation.current.getStore();
    return scheduler.sleep(Math.max(ms, 1), () => {
      if (invocation && !invocation.killed) Invocation.current.run(invocation, run);
    });
  });
}
