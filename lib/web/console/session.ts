import type { KeyView } from '../../api/routes/keys.js';
import { get } from './api.js';

interface Clock {
  now: string;
  frozen: boolean;
}

/** `clock` is present only on the local runtime. */
export const session: { key?: KeyView; clock?: Clock } = {};

export type Scope = KeyView['scopes'][number];

export const may = (...scopes: Scope[]): boolean => scopes.every((scope) => session.key?.scopes.includes(scope));

export const now = (): string => session.clock?.now ?? new Date().toISOString();

export async function readLocalClock(): Promise<void> {
  session.clock = await get<Clock>('/_local/clock');
}
