import { runTimer } from '../lib/pipeline/timers.js';
import { queueHandler } from './shared/batch.js';
import { openServices } from './shared/services.js';

export const handler = queueHandler(async ({ body }) => runTimer(await openServices(), JSON.parse(body)));
