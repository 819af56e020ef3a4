/** How many of a batch's entries are carried out: all, or under the `partial_batch` fault the first half. */
export const servedOf = (entries: unknown[], partly: boolean): number =>
  partly ? Math.ceil(entries.length / 2) : entries.length;
