import { runTimer } from '../lib/pipeline/timers.js';
import { queueHandler } from './shared/batch.js';
import { openServices } from './shared/services.js';

export const handler = queueHandler(openServices, (services, { body }) => runTimer(services, JSON.parse(body)));
