import { withQuery } from './paths.js';
import type { CallOptions, Transport } from './transport.js';

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export interface ListOptions extends CallOptions {
  /** The size of each page, 100 at most. */
  limit?: number;
  cursor?: string;
}

/** Fetches nothing until it is read. `for await` goes through every item of every page. */
export class List<Of extends Page<unknown>> implements AsyncIterable<Of['items'][number]> {
  constructor(
    private readonly request: Transport,
    private readonly path: string,
    private readonly options: ListOptions = {},
  ) {}

  page(cursor = this.options.cursor): Promise<Of> {
    const { signal, ...query } = this.options;
    return this.request('GET', withQuery(this.path, { ...query, cursor }), undefined, { signal });
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Of['items'][number]> {
    let cursor: string | undefined;
    do {
      const page = await this.page(cursor);
      yield* page.items as Of['items'][number][];
      cursor = page.next_cursor ?? undefined;
    } while (cursor);
  }

  async all(): Promise<Of['items']> {
    const items: Of['items'] = [];
    for await (const item of this) items.push(item);
    return items;
  }
}
