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

function readParam(name: string, segment: string): string {
  let value: string;
  try {
    value = decodeURIComponent(segment);
  } catch {
    throw unreadable(`The path's ${name} is not valid percent-encoding. Write % as %25.`);
  }
  const longest = name === 'token' ? LONGEST_TOKEN : LONGEST_ID;
  if ([...value].length > longest) throw invalid(name, `${name} may have at most ${longest} characters.`);
  return value;
}

/** Of routes that fit, the first listed wins. */
export function findRoute(
  routes: Route[],
  method: string,
  path: string,
): { route: Route; params: Record<string, string> } {
  const segments = path.replace(/(?<=.)\/$/, '').split('/');
  const fitting = routes.filter((candidate) => matches(candidate.path, segments));
  const route = fitting.find((candidate) => candidate.method === (method === 'HEAD' ? 'GET' : method));
  if (!route && fitting.length === 0) throw notFound('There is no such route. GET /v1/openapi.json lists them.');
  if (!route)
    throw new Refusal(405, 'method_not_allowed', `This path takes ${fitting.map((each) => each.method).join(' or ')}.`);
  const params = route.path
    .split('/')
    .flatMap((part, at) =>
      part.startsWith('{') ? [[part.slice(1, -1), readParam(part.slice(1, -1), segments[at] ?? '')]] : [],
    );
  return { route, params: Object.fromEntries(params) };
}
