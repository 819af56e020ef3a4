import type { HttpRequest } from '../http.js';
import type { Cors, Route } from './api-definition.js';

export type Router = (method: string, path: string) => { route: Route; parameters?: object } | undefined;

/** The most specific route wins: a fixed path, then one with parameters, then a greedy one, then the default. */
export function routerFor(routes: Route[]): Router {
  const vagueness = ({ key }: Route): number =>
    key === '$default'
      ? 1000
      : (key.includes('+}') ? 100 : 0) + 2 * key.split('{').length + Number(key.startsWith('ANY'));
  const patterns = routes
    .toSorted((a, b) => vagueness(a) - vagueness(b))
    .map((route) => {
      const source = route.key
        .replace(/^\$default$/, '*')
        .replaceAll('.', '\\.')
        .replace(/^\*$/, '.*')
        .replace(/^ANY/, '\\w+')
        .replace(/\{(\w+)\+\}/g, '(?<$1>.+)')
        .replace(/\{(\w+)\}/g, '(?<$1>[^/]+)');
      return { route, pattern: new RegExp(`^${source}$`) };
    });
  return (method, path) => {
    for (const { route, pattern } of patterns) {
      const match = pattern.exec(`${method} ${path}`);
      if (match) return { route, parameters: match.groups };
    }
    return undefined;
  };
}

export function corsHeaders(cors: Cors, { method, headers: { origin } }: HttpRequest): Record<string, string> {
  const allowed = cors.AllowOrigins?.find((candidate) => candidate === '*' || candidate === origin);
  if (!origin || !allowed) return {};
  const preflight = { 'allow-methods': cors.AllowMethods, 'allow-headers': cors.AllowHeaders, 'max-age': cors.MaxAge };
  const all = { 'allow-origin': allowed, 'expose-headers': cors.ExposeHeaders, ...(method === 'OPTIONS' && preflight) };
  return Object.fromEntries(
    Object.entries(all).flatMap(([name, value]) => (value ? [[`access-control-${name}`, String(value)]] : [])),
  );
}
