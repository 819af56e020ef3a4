import { BelfryError } from './errors.js';

type ParamsOf<Pattern> = Pattern extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

/** API Gateway decodes a path before routing it, and URLs drop dot segments. Either could name another user. */
const UNSAFE_IN_A_PATH = /[/\\?#%]|^\.\.?$/;

export function withQuery(path: string, query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  return given.length === 0 ? path : `${path}${path.includes('?') ? '&' : '?'}${new URLSearchParams(given)}`;
}

/** Fills in a pattern such as `/v1/users/{id}`. A value that a path cannot carry goes in the query, as `path.id`. */
export function pathTo<Pattern extends string>(
  pattern: Pattern,
  params: Record<ParamsOf<Pattern>, string | number>,
): string {
  const moved: Record<string, string> = {};
  const path = pattern.replace(/\{(\w+)\}/g, (_, name: ParamsOf<Pattern>) => {
    const value = String(params[name] ?? '');
    if (value === '')
      throw new BelfryError({ status: 422, code: 'invalid', message: `${name} is missing.`, field: name });
    if (!UNSAFE_IN_A_PATH.test(value)) return encodeURIComponent(value);
    moved[`path.${name}`] = value;
    return '-';
  });
  return withQuery(path, moved);
}
