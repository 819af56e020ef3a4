import { type Cancel, Timers } from './timers.js';
import { MINUTE } from './units.js';

/** What a round trip costs a handler's own time while the clock stands still. */
const TURN_MS = 5;
/** A longer timer is most likely a timeout, which must not overtake work that the scheduler cannot see. */
const SHORT_SLEEP_MS = 2500;
/** The real time that such work gets, before a longer timer is skipped to its end. */
const GRACE_MS = 500;
/** A stall of this process, such as loading a bundle, is not time that a handler spent. */
const LONGEST_STEP_MS = 100;

/**
 * Runs everything in turns, so that the same input interleaves the same way. It keeps two times: the clock, which
 * `Date.now()` shows, and `elapsed`, on which handlers sleep and time out even while the clock stands still.
 */
export class Scheduler {
  readonly frozen: boolean;
  readonly startedAt: number;
  elapsed = 0;
  /** Called before the clock passes from one time to another. */
  onPass: (from: number, to: number) => void = () => {};

  /** The time when frozen; otherwise the distance from real time. */
  private base: number;
  /** Where the present move of the clock ends. */
  private target = -Infinity;
  /** On the clock. */
  private readonly timers = new Timers();
  /** On `elapsed`. */
  private readonly sleeps = new Timers();
  private turns: (() => void)[] = [];
  private settleWaiters: (() => void)[] = [];
  private readonly open = { work: 0, holds: 0, outside: 0 };
  private stepIsQueued = false;
  private lastStepRanWork = false;
  private stopped = false;
  private lastTick = 0;
  private lastStepAt = performance.now();
  private idleTimer?: NodeJS.Timeout;
  private held: Promise<unknown> = Promise.resolve();
  private moving: Promise<unknown> = Promise.resolve();

  constructor(
    start: number | undefined,
    private readonly workMovesClock = false,
  ) {
    this.frozen = start !== undefined;
    this.base = start ?? 0;
    this.startedAt = this.now();
  }

  now(): number {
    return this.frozen ? this.base : Date.now() + this.base;
  }

  /** Until this time, nothing is set to happen. */
  quietUntil(): number {
    return Math.max(this.now(), Math.min(this.target, this.timers.nextAt()));
  }

  at(time: number, run: () => void): Cancel {
    this.wake();
    return this.timers.add(time, run);
  }

  sleep(ms: number, run: () => void): Cancel {
    this.wake();
    return this.sleeps.add(this.elapsed + ms, run);
  }

  nextTurn(run: () => void): void {
    this.turns.push(run);
    this.wake();
  }

  turn(): Promise<void> {
    return new Promise((resolve) => this.nextTurn(resolve));
  }

  /** `work` keeps the runtime from settling. `outside` is a real request, which no timeout is hurried for. */
  track<T>(kind: keyof Scheduler['open'], promise: Promise<T>): Promise<T> {
    this.open[kind]++;
    return promise.finally(() => {
      this.open[kind]--;
      this.wake();
    });
  }

  /** Stops the turns for a job on Node's thread pool. One runs at a time, since the pool would end them in any order. */
  hold<T>(job: () => Promise<T>): Promise<T> {
    const result = this.held.then(job);
    this.held = result.catch(() => {});
    return this.track('holds', result);
  }

  /** Resolves when nothing is left to do at the present time. */
  settle(): Promise<void> {
    this.wake();
    return new Promise((resolve) => this.settleWaiters.push(resolve));
  }

  /** Moves are made one after another, so `destination` is given the time at which this one starts. */
  advance(destination: (now: number) => number): Promise<void> {
    const move = this.moving.then(() => this.moveTo(destination(this.now())));
    this.moving = move.catch(() => {});
    return move;
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.idleTimer);
  }

  private async moveTo(target: number): Promise<void> {
    await this.settle();
    this.target = target;
    while (this.now() < target) {
      this.passClock(this.quietUntil() - this.now());
      await this.settle();
    }
  }

  /** `elapsed` in microseconds, later at each reading. All functions share it, and a seeded run repeats it. */
  tick(): number {
    this.lastTick = Math.max(this.lastTick + 1, Math.floor(this.elapsed * 1000));
    return this.lastTick;
  }

  private passClock(ms: number): void {
    this.onPass(this.now(), this.now() + ms);
    this.base += ms;
  }

  private spendElapsed(ms: number): void {
    this.elapsed += ms;
    if (this.frozen && this.workMovesClock) this.passClock(Math.ceil(ms));
  }

  private wake(): void {
    if (this.stepIsQueued || this.stopped) return;
    this.stepIsQueued = true;
    clearTimeout(this.idleTimer);
    setImmediate(() => this.step());
  }

  /** One turn: what was queued for it runs first, then the sleeps and the timers that are due. */
  private step(): void {
    this.stepIsQueued = false;
    if (this.open.holds > 0 || this.stopped) return;
    const turns = this.turns;
    this.turns = [];
    this.spendElapsed(this.stepCost(turns.length > 0));
    for (const run of turns) run();
    const slept = this.sleeps.runDue(this.elapsed);
    const fired = this.timers.runDue(this.now());
    this.lastStepRanWork = turns.length > 0 || slept || fired;
    if (this.lastStepRanWork) this.wake();
    else this.rest();
  }

  private stepCost(hasTurns: boolean): number {
    if (this.frozen) return hasTurns ? TURN_MS : 0;
    const real = performance.now() - this.lastStepAt;
    this.lastStepAt += real;
    return this.lastStepRanWork || hasTurns ? Math.min(real, LONGEST_STEP_MS) : real;
  }

  /** Nothing can run now. A running clock waits for its next timer; a stopped one skips to the end of the next sleep. */
  private rest(): void {
    if (this.open.work === 0) for (const resolve of this.settleWaiters.splice(0)) resolve();
    const untilSleepEnds = this.open.work > 0 ? this.sleeps.nextAt() - this.elapsed : Infinity;
    const skipSleep = (): void => {
      this.spendElapsed(untilSleepEnds);
      this.wake();
    };
    if (!this.frozen) {
      const wait = Math.min(untilSleepEnds, this.timers.nextAt() - this.now(), MINUTE);
      this.idleTimer = setTimeout(() => this.wake(), wait);
    } else if (untilSleepEnds <= SHORT_SLEEP_MS) skipSleep();
    else if (untilSleepEnds < Infinity && this.open.outside === 0) this.idleTimer = setTimeout(skipSleep, GRACE_MS);
  }
}
