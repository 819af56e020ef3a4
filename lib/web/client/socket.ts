import type { LiveMessage } from './types.js';

export interface SocketListener {
  address(): Promise<string>;
  opened(): void;
  /** Also called for each try that fails. */
  closed(): void;
  heard(message: LiveMessage): void;
}

const RETRY_MS = { first: 1_000, longest: 30_000 };

/** A WebSocket that opens again, with backoff and jitter, until it is closed from this side. */
export class LiveSocket {
  private current?: AbortController;
  private socket?: WebSocket;
  private failures = 0;

  constructor(private readonly listener: SocketListener) {}

  /** Replaces the connection, if there is one. */
  async open(): Promise<void> {
    this.close();
    this.current = new AbortController();
    const { signal } = this.current;
    try {
      const address = await this.listener.address();
      if (!signal.aborted) this.socket = this.connect(address, signal);
    } catch {
      if (!signal.aborted) this.retry(signal);
    }
  }

  ping(): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send('ping');
  }

  close(): void {
    this.current?.abort();
    this.socket?.close();
  }

  private connect(address: string, signal: AbortSignal): WebSocket {
    const socket = new WebSocket(address);
    socket.onopen = () => {
      this.failures = 0;
      this.listener.opened();
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      // API Gateway sends its own errors down the same socket.
      if (!signal.aborted && 'sequence' in message) this.listener.heard(message);
    };
    // An error is always followed by a close.
    socket.onerror = () => {};
    socket.onclose = () => signal.aborted || this.retry(signal);
    return socket;
  }

  private retry(signal: AbortSignal): void {
    const longest = Math.min(RETRY_MS.first * 2 ** this.failures++, RETRY_MS.longest);
    const timer = setTimeout(() => this.open(), longest * (0.5 + Math.random() / 2));
    signal.addEventListener('abort', () => clearTimeout(timer));
    this.listener.closed();
  }
}
