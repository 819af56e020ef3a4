/** In staging, whether any of a recipient's names is listed. An entry `@domain` stands for all its addresses. */
export function isAllowed(allowList: string[] | undefined, names: (string | undefined)[]): boolean {
  if (!allowList) return true;
  return allowList.some((entry) =>
    names.some((name) => name === entry || (entry.startsWith('@') && name?.endsWith(entry))),
  );
}
