import * as z from 'zod';
import type { PreferencesChange } from '../../domain/preferences.js';
import type { User } from '../../domain/user.js';
import { changePreferences, type PreferencesView, viewPreferences } from '../../pipeline/preferences.js';
import type { Services } from '../../pipeline/services.js';
import { openUser, userOrNew } from '../../pipeline/users.js';
import { Unit } from '../../store/unit.js';
import { optional, timeOfDay } from '../fields.js';
import { MANAGE, READ, type Route, route } from '../route.js';

export const preferencesChange = z.strictObject({
  categories: optional(z.record(z.string(), z.record(z.string(), z.boolean()))),
  digest: optional(z.boolean()),
  quiet_hours: z.strictObject({ start: timeOfDay, end: timeOfDay }).nullish(),
  // So that what GET answered can be edited and sent back.
  options: z.unknown().optional().describe('Ignored.'),
  time_zone: z.unknown().optional().describe('Ignored: it belongs to the user.'),
}) satisfies z.ZodType<PreferencesChange>;

type Opener = (unit: Unit, id: string) => Promise<User>;

async function read(services: Services, open: Opener, id: string): Promise<PreferencesView> {
  const unit = new Unit(services.table);
  return viewPreferences(services, unit, await open(unit, id));
}

function change(services: Services, open: Opener, id: string, wanted: PreferencesChange): Promise<PreferencesView> {
  return services.table.transact(async (unit) => {
    const user = await open(unit, id);
    await changePreferences(services, unit, user, wanted);
    return viewPreferences(services, unit, user);
  });
}

export const PREFERENCE_ROUTES: Route[] = [
  route({
    id: 'getPreferences',
    method: 'GET',
    path: '/v1/users/{id}/preferences',
    summary: 'Read the preferences in force',
    access: READ,
    handle: ({ services, params }) => read(services, openUser, params.id),
  }),
  route({
    id: 'setPreferences',
    method: 'PUT',
    path: '/v1/users/{id}/preferences',
    summary: 'Change the preferences given',
    access: MANAGE,
    body: preferencesChange,
    handle: ({ services, params, body }) => change(services, openUser, params.id, body),
  }),
  route({
    id: 'getMyPreferences',
    method: 'GET',
    path: '/v1/me/preferences',
    summary: 'Read my preferences',
    access: 'user',
    handle: ({ services, userId }) => read(services, userOrNew, userId),
  }),
  route({
    id: 'setMyPreferences',
    method: 'PUT',
    path: '/v1/me/preferences',
    summary: 'Change my preferences',
    access: 'user',
    body: preferencesChange,
    handle: ({ services, userId, body }) => change(services, userOrNew, userId, body),
  }),
];
