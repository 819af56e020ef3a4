import { List, type ListOptions, type Page } from './list.js';
import type { CallOptions, KeyedOptions, Method, Transport } from './transport.js';

/** The ways to call a route, by what a repeat would do. */
export interface Calls {
  /** A repeat changes nothing more, so it is retried. */
  safe<T>(method: Method, path: string, options?: CallOptions, body?: unknown): Promise<T>;
  /** A POST that an idempotency key makes safe to retry. */
  keyed<T>(path: string, options?: KeyedOptions, body?: unknown): Promise<T>;
  /** A repeat would do it twice or answer wrongly, so it is retried only when throttled. */
  once<T>(method: Method, path: string, options?: CallOptions, body?: unknown): Promise<T>;
  list<Of extends Page<unknown>>(path: string, options?: ListOptions): List<Of>;
}

export const callsOver = (request: Transport): Calls => ({
  safe: (method, path, options, body) => request(method, path, body, { ...options, repeatable: true }),
  keyed: (path, options, body) =>
    request('POST', path, body, { ...options, idempotencyKey: options?.idempotencyKey ?? crypto.randomUUID() }),
  once: (method, path, options, body) => request(method, path, body, { ...options, repeatable: false }),
  list: (path, options) => new List(request, path, options),
});
