import { invalid, notFound, Refusal, unreadable } from '../domain/errors.js';
import type { Route } from './route.js';

const LONGEST_ID = 256;
/** Push tokens and signed links. */
const LONGEST_TOKEN = 1_024;

function matches(pattern: string, segments: string[]): boolean {
  const parts = pattern.split('/');
  return (
    parts.length === segments.length &&
    parts.every((part, at) => part === segments[at] || (part.startsWith('{') && segments[at]))
  );
}

function decode(name: string, segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw unreadable(`The path's ${name} is not valid percent-encoding. Write % as %25.`);
  }
}

/**
 * API Gateway decodes a path before Lambda sees it, so a value with `/`, `?` or `%` cannot travel there. It goes in
 * the query instead, with `-` in its place: `/v1/users/-/devices?path.id=team%2F7`.
 */
function takeParam(name: string, segment: string, query: URLSearchParams): string {
  const field = `path.${name}`;
  const moved = query.get(field);
  query.delete(field);
  if (moved !== null && segment !== '-') throw invalid(field, `With ${field}, write - for the path's ${name}.`);
  if (moved === '') throw invalid(field, `${field} must not be empty.`);
  const value = moved ?? decode(name, segment);
  const longest = name === 'token' ? LONGEST_TOKEN : LONGEST_ID;
  if ([...value].length > longest) throw invalid(name, `${name} may have at most ${longest} characters.`);
  return value;
}

export interface Match {
  route: Route;
  params: Record<string, string>;
  /** Without the entries that stood for parameters. */
  query: Record<string, string>;
}

/** Of routes that fit, the first listed wins. */
export function findRoute(routes: Route[], method: string, path: string, queryText = ''): Match {
  const segments = path.replace(/(?<=.)\/$/, '').split('/');
  const fitting = routes.filter((candidate) => matches(candidate.path, segments));
  const route = fitting.find((candidate) => candidate.method === (method === 'HEAD' ? 'GET' : method));
  if (!route && fitting.length === 0) throw notFound('There is no such route. GET /v1/openapi.json lists them.');
  if (!route)
    throw new Refusal(405, 'method_not_allowed', `This path takes ${fitting.map((each) => each.method).join(' or ')}.`);
  const query = new URLSearchParams(queryText);
  const params: Match['params'] = {};
  for (const [at, part] of route.path.split('/').entries()) {
    const name = part.slice(1, -1);
    if (part.startsWith('{')) params[name] = takeParam(name, segments[at] ?? '', query);
  }
  return { route, params, query: Object.fromEntries(query) };
}
