import { BelfryError, type Client, createClient } from '../../client/index.js';

const KEY_ITEM = 'belfry-console-key';

/** The key lives as long as the tab, and travels only in a header. */
export const storedKey = {
  get: (): string | null => sessionStorage.getItem(KEY_ITEM),
  set: (key: string): void => sessionStorage.setItem(KEY_ITEM, key),
  clear: (): void => sessionStorage.removeItem(KEY_ITEM),
};

/** Someone is waiting, so it retries only once. */
export const api = (): Client => createClient({ url: location.origin, key: storedKey.get() ?? '', retries: 1 });

export const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof BelfryError && statuses.includes(error.status);

/** Turns a refusal with one of these statuses into no answer. */
export const unless = <Answer>(answer: Promise<Answer>, ...statuses: number[]): Promise<Answer | undefined> =>
  answer.catch((error) => {
    if (hasStatus(error, ...statuses)) return undefined;
    throw error;
  });
