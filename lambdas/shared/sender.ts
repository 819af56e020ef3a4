import type { Courier } from '../../lib/pipeline/couriers.js';
import { deliver } from '../../lib/pipeline/deliver.js';
import { type QueueHandler, queueHandler } from './batch.js';
import { openServices } from './services.js';

export const senderFor = (courier: Courier): QueueHandler =>
  queueHandler(async ({ body }) => deliver(await openServices(), courier, JSON.parse(body)));
