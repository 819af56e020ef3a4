/** Reads a language tag as people write it: any case, `_` for `-`, or POSIX style (`zh_TW.UTF-8`). */
export function parseLocale(tag: string | undefined): Intl.Locale | undefined {
  if (!tag) return undefined;
  try {
    return new Intl.Locale(
      tag
        .trim()
        .replace(/[.@].*/s, '')
        .replaceAll('_', '-'),
    );
  } catch {
    return undefined;
  }
}

/** The tags to try, best first. The script is inferred, so `zh-TW` finds `zh-Hant` before `zh`. */
export function fallbackChain(locale: Intl.Locale | undefined): string[] {
  if (!locale) return [];
  const { language, region, baseName } = locale;
  const { script } = locale.maximize();
  const shorter = [[language, script, region], [language, script], [language, region], [language]];
  return [baseName, ...shorter.filter((parts) => parts.every(Boolean)).map((parts) => parts.join('-'))];
}
