/** Follows `next_cursor` to the end, or until it has `most`. `read` is given what to add to its query. */
export async function everyPage(
  read: (cursor: string) => Promise<any>,
  afterPage?: (items: any[]) => Promise<unknown>,
  most = Infinity,
) {
  const items: any[] = [];
  for (let cursor = ''; ; ) {
    const page = await read(cursor);
    items.push(...page.items);
    await afterPage?.(page.items);
    if (!page.next_cursor || items.length >= most) return items;
    cursor = `&cursor=${encodeURIComponent(page.next_cursor)}`;
  }
}
