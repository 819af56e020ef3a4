const WIDTH = 24;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[2K';

/** A bar on a terminal, and nothing in a pipe or a log. */
export class Progress {
  private drawnAt = 0;

  constructor(private readonly out: NodeJS.WriteStream = process.stderr) {}

  show(label: string, done: number, total?: number): void {
    if (!this.out.isTTY || Date.now() - this.drawnAt < REDRAW_MS) return;
    this.drawnAt = Date.now();
    const bar = total ? `${'█'.repeat(Math.floor((WIDTH * done) / total)).padEnd(WIDTH, '░')} ` : '';
    const count = total ? `${done.toLocaleString('en')} of ${total.toLocaleString('en')}` : done.toLocaleString('en');
    this.out.write(`${CLEAR_LINE}${label} ${bar}${count} rows`);
  }

  clear(): void {
    if (this.out.isTTY) this.out.write(CLEAR_LINE);
  }
}
