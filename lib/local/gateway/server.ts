import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type HttpReply, type HttpRequest, jsonReply, lowerCaseHeaders } from '../http.js';
import { TOO_LARGE } from './http-api.js';
import type { SocketApi } from './socket-api.js';

const HOST = '127.0.0.1';
/** Far past API Gateway's limit, because a state to be loaded comes this way too. */
const MAX_BODY_BYTES = 256 * 1024 * 1024;

export async function listen(port: number): Promise<{ server: Server; origin: string }> {
  // Under load a step can outlast the usual idle timeout, which would cut a connection that is about to be reused.
  const server = createServer({ keepAliveTimeout: 600_000, maxHeaderSize: 64 * 1024 }).listen(port, HOST, 4096);
  await once(server, 'listening').catch((error) => {
    throw error.code === 'EADDRINUSE' ? new Error(`Port ${port} is in use. Choose another, or 0 for any.`) : error;
  });
  return { server, origin: `http://${HOST}:${(server.address() as AddressInfo).port}` };
}

const urlOf = (request: IncomingMessage, origin: string): URL => new URL(`${origin}/${request.url?.slice(1)}`);

async function readRequest(incoming: IncomingMessage, origin: string): Promise<HttpRequest | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of incoming) {
    bytes += chunk.length;
    if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (bytes > MAX_BODY_BYTES) return undefined;
  const { method = 'GET', headers } = incoming;
  return { method, url: urlOf(incoming, origin), headers: lowerCaseHeaders(headers), body: Buffer.concat(chunks) };
}

export interface Served {
  handle(request: HttpRequest): Promise<HttpReply>;
  sockets: SocketApi;
}

/** A request that comes before `ready` waits for it. */
export function serve(server: Server, origin: string, ready: Promise<Served>): void {
  server.on('request', async (incoming, outgoing) => {
    const send = ({ status, headers, body }: HttpReply): unknown => outgoing.writeHead(status, headers).end(body);
    try {
      const request = await readRequest(incoming, origin);
      send(request ? await (await ready).handle(request) : TOO_LARGE);
    } catch (error) {
      send(jsonReply(500, { error: { code: 'local_runtime', message: (error as Error).message } }));
    }
  });
  server.on('upgrade', (incoming, socket, head) => {
    socket.on('error', () => socket.destroy());
    ready
      .then(({ sockets }) => sockets.upgrade(incoming, urlOf(incoming, origin), socket, head))
      .catch(() => socket.destroy());
  });
}
