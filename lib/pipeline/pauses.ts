import { type Pause, type PauseTarget, pausesOn } from '../domain/controls.js';
import { newId } from '../domain/ids.js';
import { changeControls } from '../store/controls.js';
import { laneOf, type Parked, parkedAt, parkedRanges } from '../store/notifications.js';
import { queryAcross } from '../store/query.js';
import { RELEASE } from '../store/tasks.js';
import type { Unit } from '../store/unit.js';
import { proceed, update } from './advance.js';
import { eachOf } from './concurrency.js';
import type { Services } from './services.js';

const RELEASE_PAGE = 100;

/** Returns whether it was not paused before. */
export async function pause(unit: Unit, target: PauseTarget, why: Omit<Pause, 'at'>): Promise<boolean> {
  let isNew = false;
  await changeControls(unit, (controls) => {
    isNew = !controls.pauses?.[target];
    controls.pauses = { [target]: { at: unit.now, ...why }, ...controls.pauses };
  });
  return isNew;
}

export async function resume(unit: Unit, ...targets: PauseTarget[]): Promise<void> {
  await changeControls(unit, (controls) => {
    for (const target of targets) delete controls.pauses?.[target];
  });
  unit.overwrite(RELEASE, { run_at: unit.now, round: newId(unit.now) });
}

async function release(services: Services, { id, channel }: Parked): Promise<void> {
  await update(services, id, async (file) => {
    const isParked = file.notification.jobs[channel]?.stage === 'pause';
    if (isParked && pausesOn(file.controls, channel, file.policy).length > 0) return;
    file.unit.discard(parkedAt(laneOf(file.notification), id, channel));
    if (isParked) await proceed(file, channel);
  });
}

/** Sends on a page of what is no longer paused, urgent first. Returns whether there is more. */
export async function releasePage(services: Services): Promise<boolean> {
  const { table } = services;
  const task = await table.get(RELEASE);
  if (!task) return false;
  const page = await queryAcross<Parked>(table, parkedRanges(), { limit: RELEASE_PAGE, after: task.after });
  await eachOf(page.items, (parked) => release(services, parked));
  return table.transact(async (unit) => {
    // Another worker got here first, or a later resume has started again and has its own timer.
    if (JSON.stringify(await unit.get(RELEASE)) !== JSON.stringify(task)) return false;
    if (page.next) unit.put(RELEASE, { ...task, after: page.next });
    else unit.delete(RELEASE);
    return page.next !== undefined;
  });
}
