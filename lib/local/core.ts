import type { Hooks } from './hooks.js';
import { Logs } from './observe/logs.js';
import { Metrics } from './observe/metrics.js';
import { Usage } from './observe/usage.js';
import type { Scheduler } from './time/scheduler.js';

/** What every emulated service needs. */
export class Core {
  readonly usage = new Usage();
  readonly metrics: Metrics;
  readonly logs: Logs;

  constructor(
    readonly scheduler: Scheduler,
    readonly hooks: Hooks,
  ) {
    this.metrics = new Metrics(scheduler);
    this.logs = new Logs(scheduler, this.metrics);
  }

  now(): number {
    return this.scheduler.now();
  }
}
