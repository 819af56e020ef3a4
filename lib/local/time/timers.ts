import TinyQueue from 'tinyqueue';

export type Cancel = () => void;

interface Timer {
  at: number;
  order: number;
  run?: () => void;
}

/** Callbacks by time; those for the same time run in the order they were added. */
export class Timers {
  private readonly heap = new TinyQueue<Timer>([], (a, b) => a.at - b.at || a.order - b.order);
  private added = 0;

  add(at: number, run: () => void): Cancel {
    const timer: Timer = { at, order: this.added++, run };
    this.heap.push(timer);
    return () => {
      timer.run = undefined;
    };
  }

  /** Infinity when there is none. */
  nextAt(): number {
    while (this.heap.length > 0 && !this.heap.peek()?.run) this.heap.pop();
    return this.heap.peek()?.at ?? Infinity;
  }

  /** Says whether anything was due. */
  runDue(now: number): boolean {
    const anyDue = this.nextAt() <= now;
    while (this.nextAt() <= now) this.heap.pop()?.run?.();
    return anyDue;
  }
}
