import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import type { HttpReply } from '../http.js';

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
};

/** `path` follows `/_local/` in a parsed URL, so it holds no `..`. */
export async function staticPage(folders: Record<string, string>, path: string): Promise<HttpReply | undefined> {
  const [mount = '', ...segments] = path.split('/');
  if (!Object.hasOwn(folders, mount)) return undefined;
  if (segments.length === 0) return { status: 302, headers: { location: `${mount}/` }, body: '' };
  const file = join(String(folders[mount]), segments.join('/') || 'index.html');
  const type = CONTENT_TYPES[extname(file)];
  const body = type && (await readFile(file).catch(() => undefined));
  return body ? { status: 200, headers: { 'content-type': type }, body } : undefined;
}
