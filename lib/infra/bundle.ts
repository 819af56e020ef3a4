import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type BuildOptions, buildSync, version } from 'esbuild';

interface CachedBundle {
  /** The files whose content decides the bundle. */
  sources: string[];
  sourcesHash: string;
  code: string;
}

export function hashOf(parts: (string | Buffer)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest('hex');
}

function hashFiles(root: string, files: string[]): string {
  return hashOf(files.map((file) => resolve(root, file)).map((file) => (existsSync(file) ? readFileSync(file) : '')));
}

/** A dependency's manifest holds its version, and so stands for the hundreds of files that esbuild read from it. */
function sourceOf(root: string, input: string): string {
  if (!/^\.\.\/|node_modules\//.test(input)) return input;
  return resolve(root, input).replace(/^(.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+).*$/, '$1/package.json');
}

function build(root: string, entry: string, options: BuildOptions): CachedBundle {
  const { outputFiles, metafile } = buildSync({
    ...options,
    absWorkingDir: root,
    entryPoints: [`./${entry}`],
    bundle: true,
    minify: true,
    // The same output whichever project the package is installed in.
    tsconfigRaw: {},
    metafile: true,
    write: false,
    logLevel: 'warning',
  });
  const sources = [...new Set(Object.keys(metafile.inputs).map((input) => sourceOf(root, input)))];
  return { sources, sourcesHash: hashFiles(root, sources), code: outputFiles.map(({ text }) => text).join('') };
}

/** One minified file from `entry`, a path under `root`. It is built again only when something in it has changed. */
export function bundle(root: string, entry: string, options: BuildOptions): string {
  const cacheFolder = join(root, 'node_modules/.cache/belfry');
  const cacheFile = join(cacheFolder, `${hashOf([version, root, entry, JSON.stringify(options)])}.json`);
  if (existsSync(cacheFile)) {
    const cached: CachedBundle = JSON.parse(readFileSync(cacheFile, 'utf8'));
    if (cached.sourcesHash === hashFiles(root, cached.sources)) return cached.code;
  }

  // A file's own timestamp is on the clock that the sources' are on, even when a test has replaced `Date`.
  const draft = join(cacheFolder, randomUUID());
  mkdirSync(cacheFolder, { recursive: true });
  writeFileSync(draft, '');
  try {
    const startedAt = statSync(draft).mtimeMs;
    const built = build(root, entry, options);
    const savedMeanwhile = built.sources.some(
      (file) => (statSync(resolve(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0) > startedAt,
    );
    if (!savedMeanwhile) {
      // Renaming is atomic, so a concurrent synth reads a whole entry or none.
      writeFileSync(draft, JSON.stringify(built));
      renameSync(draft, cacheFile);
    }
    return built.code;
  } finally {
    rmSync(draft, { force: true });
  }
}
