import type { AppOptions } from './stack/synth.js';

export interface RuntimeOptions extends AppOptions {
  /** A cloud assembly's folder, to run in place of the app. */
  assembly?: string;
  /** Which stack, when more than one has a table. */
  stack?: string;
  /** Listens on 127.0.0.1; 0 picks a free port. Without one, nothing listens and `request` is the way in. */
  port?: number;
  /** Stops the clock at this time until it is moved. */
  clock?: string;
  /** With `clock`: round trips (5 ms each) and handlers' sleeps move it, so that latency and rates can be measured. */
  workMovesClock?: boolean;
  /** Runs the sweep every minute even when nothing is due. */
  everySweep?: boolean;
  /** Seeds `Math.random` and the random bytes that handlers get, and so their ids and jitter. */
  seed?: number | string;
  /** Folders of static files, each served at `/_local/<name>/`. */
  pages?: Record<string, string>;
}
