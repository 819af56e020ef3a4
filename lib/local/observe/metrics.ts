import type { Scheduler } from '../time/scheduler.js';
import { MINUTE } from '../time/units.js';

export interface MetricId {
  namespace: string;
  name: string;
  dimensions: Record<string, string>;
}

export interface Sample {
  id: MetricId;
  value: number;
}

export interface Statistics {
  Sum: number;
  SampleCount: number;
  Minimum: number;
  Maximum: number;
}

/** Reads a level, such as a queue's depth, for a time at which nothing else has changed. */
type Gauge = (time: number) => number;

/** When the clock jumps, only the last of the minutes passed get a reading; no alarm on a level looks back further. */
export const BACKFILLED_MINUTES = 180;

export const minuteOf = (time: number): number => Math.floor(time / MINUTE);

const keyOf = ({ namespace, name, dimensions }: MetricId): string =>
  JSON.stringify([namespace, name, Object.entries(dimensions).sort()]);

function merge(a: Statistics | undefined, b: Statistics): Statistics {
  if (!a) return b;
  return {
    Sum: a.Sum + b.Sum,
    SampleCount: a.SampleCount + b.SampleCount,
    Minimum: Math.min(a.Minimum, b.Minimum),
    Maximum: Math.max(a.Maximum, b.Maximum),
  };
}

const single = (value: number): Statistics => ({ Sum: value, SampleCount: 1, Minimum: value, Maximum: value });

/** CloudWatch's store: one set of statistics per metric and minute. */
export class Metrics {
  private readonly series = new Map<string, { id: MetricId; minutes: Map<number, Statistics> }>();
  private readonly gauges = new Map<string, Gauge>();
  private readonly watched = new Map<string, MetricId>();

  constructor(private readonly scheduler: Scheduler) {
    scheduler.onPass = (from, to) => this.readGauges(minuteOf(from), minuteOf(to));
    const eachMinute = (): void => {
      const minute = minuteOf(scheduler.now());
      this.readGauges(minute - 1, minute);
      scheduler.at((minute + 1) * MINUTE, eachMinute);
    };
    if (!scheduler.frozen) eachMinute();
  }

  put(id: MetricId, value: number, time = this.scheduler.now()): void {
    const minutes = this.minutesOf(id);
    minutes.set(minuteOf(time), merge(minutes.get(minuteOf(time)), single(value)));
  }

  gauge(id: MetricId, read: Gauge): void {
    this.gauges.set(keyOf(id), read);
  }

  /** Only the gauges that an alarm watches are read. */
  watch(id: MetricId): void {
    this.watched.set(keyOf(id), id);
  }

  /** Both minutes are included. A gauge's present minute is its present reading. */
  over(id: MetricId, first: number, last: number): Statistics | undefined {
    const now = this.scheduler.now();
    const minutes = this.series.get(keyOf(id))?.minutes;
    const gauge = this.gauges.get(keyOf(id));
    let total = gauge && last === minuteOf(now) ? single(gauge(now)) : undefined;
    for (let minute = first; minutes && minute <= last; minute++) {
      const statistics = minutes.get(minute);
      if (statistics) total = merge(total, statistics);
    }
    return total;
  }

  items(): (MetricId & { sum: number })[] {
    return [...this.series.values()].map(({ id, minutes }) => ({
      ...id,
      sum: [...minutes.values()].reduce((sum, statistics) => sum + statistics.Sum, 0),
    }));
  }

  private minutesOf(id: MetricId): Map<number, Statistics> {
    const key = keyOf(id);
    const series = this.series.get(key) ?? { id, minutes: new Map() };
    this.series.set(key, series);
    return series.minutes;
  }

  /** Records the level at the end of each minute from `first` up to, but not including, `end`. */
  private readGauges(first: number, end: number): void {
    if (first === end) return;
    for (const [key, id] of this.watched) {
      const gauge = this.gauges.get(key);
      if (!gauge) continue;
      const minutes = this.minutesOf(id);
      for (let minute = Math.max(first, end - BACKFILLED_MINUTES); minute < end; minute++) {
        minutes.set(minute, single(gauge((minute + 1) * MINUTE)));
      }
    }
  }
}
