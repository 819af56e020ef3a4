import type { Server } from 'node:http';
import { LocalClient } from './client.js';
import type { Cloud } from './cloud.js';
import type { Hooks } from './hooks.js';
import type { HttpReply, HttpRequest } from './http.js';

/** A runtime in this process. Its requests use no socket. */
export class Runtime extends LocalClient {
  readonly hooks: Hooks;

  constructor(
    /** The emulated services themselves, for what no route shows. */
    readonly cloud: Cloud,
    handle: (request: HttpRequest) => Promise<HttpReply>,
    private readonly server?: Server,
  ) {
    super(cloud.stack.origin, handle);
    this.hooks = cloud.core.hooks;
  }

  async stop(): Promise<void> {
    const { cloud, server } = this;
    cloud.core.scheduler.stop();
    cloud.sockets.dropAll();
    server?.closeAllConnections();
    if (server) await new Promise((resolve) => server.close(resolve));
  }
}
