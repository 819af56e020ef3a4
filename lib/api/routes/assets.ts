import { notFound } from '../../domain/errors.js';
import { Reply, type Route, route } from '../route.js';

/** Reads a file that the stack put beside the handler, and throws if there is none. */
export type AssetReader = (name: string) => string;

const TYPES: Record<string, string> = { js: 'text/javascript', css: 'text/css', html: 'text/html' };

/** Previews are shown in sandboxed frames, which inherit this and need inline styles. */
const PAGE_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

export function assetRoutes(read: AssetReader): Route[] {
  const serveFile = (name: string): Reply => {
    const type = TYPES[/^[a-z-]+\.(\w+)$/.exec(name)?.[1] ?? ''];
    const headers = { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'public, max-age=300' };
    const extra: Record<string, string> = name.endsWith('.html')
      ? { 'content-security-policy': PAGE_POLICY }
      : { 'access-control-allow-origin': '*' };
    try {
      if (type) return new Reply(200, read(name), { ...headers, ...extra });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
    throw notFound('There is no such file.');
  };
  const common = { method: 'GET', access: 'public' } as const;
  return [
    route({
      ...common,
      id: 'console',
      path: '/console',
      summary: 'The web console',
      handle: () => serveFile('console.html'),
    }),
    route({
      ...common,
      id: 'runbooks',
      path: '/console/runbooks',
      summary: 'The alarms’ runbooks',
      handle: () => serveFile('runbooks.html'),
    }),
    route({
      ...common,
      id: 'asset',
      path: '/web/{file}',
      summary: 'Scripts and styles',
      handle: ({ params }) => serveFile(params.file),
    }),
  ];
}
