import { z } from 'zod';
import { rfc3339 } from '../time/rfc3339.js';
import type { Scheduler } from '../time/scheduler.js';
import { DAY, iso, SECOND } from '../time/units.js';
import { BadInput, checked, type LocalRoutes } from './route.js';

const LONGEST_MOVE_YEARS = 100;

const move = z
  .strictObject({ advance_seconds: z.number().min(0).optional(), to: rfc3339.optional() })
  .refine((body) => Object.keys(body).length === 1, 'give either advance_seconds or to');

export function clockRoutes(scheduler: Scheduler): LocalRoutes {
  const read = (): object => ({ now: iso(scheduler.now()), frozen: scheduler.frozen });
  return {
    'GET clock': read,
    'POST clock': checked(move, async ({ advance_seconds: seconds = 0, to }) => {
      await scheduler.advance((now) => {
        const target = to ?? now + Math.round(seconds * SECOND);
        if (target < now) throw new BadInput(`The clock moves only forward, and it is ${iso(now)}.`, 'to');
        if (target - now > LONGEST_MOVE_YEARS * 365 * DAY)
          throw new BadInput(`Move at most ${LONGEST_MOVE_YEARS} years.`);
        return target;
      });
      return read();
    }),
  };
}
