import { setTimeout } from 'node:timers/promises';
import type { Client, Notification } from '../client/index.js';

export interface Patience {
  seconds: number;
  /** Lets one second pass. */
  tick?: () => Promise<unknown>;
}

/** Reads a notification each second until it is `done` or the time is up, and returns it as last read. */
export async function follow(
  client: Client,
  notification: Notification,
  done: (notification: Notification) => boolean,
  { seconds, tick = () => setTimeout(1000) }: Patience,
): Promise<Notification> {
  let latest = notification;
  for (let waited = 0; waited < seconds && !done(latest); waited++) {
    await tick();
    latest = { ...latest, ...(await client.getNotification(latest.id)) };
  }
  return latest;
}
