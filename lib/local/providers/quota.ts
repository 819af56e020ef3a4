import { DAY, SECOND } from '../time/units.js';

/** A provider's limits on one channel. There are none until some are asked for. */
export class Quota {
  perSecond?: number;
  perDay?: number;
  private readonly acceptedAt: number[] = [];
  private firstInLastDay = 0;

  usedInLastDay(now: number): number {
    while ((this.acceptedAt[this.firstInLastDay] ?? Infinity) <= now - DAY) this.firstInLastDay++;
    return this.acceptedAt.length - this.firstInLastDay;
  }

  isSpent(now: number): boolean {
    const { perSecond, perDay = Infinity } = this;
    const secondIsFull = perSecond !== undefined && (this.acceptedAt.at(-perSecond) ?? -Infinity) > now - SECOND;
    return secondIsFull || this.usedInLastDay(now) >= perDay;
  }

  use(now: number): void {
    this.acceptedAt.push(now);
  }
}
