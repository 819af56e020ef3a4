import { constants, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { table } from './output.js';
import { SPEC_SOURCE } from './spec-file.js';

const STARTER = join(dirname(createRequire(import.meta.url).resolve('belfry/package.json')), 'starter');

/** They would not fit a spec that the project already has. */
const FOR_STARTER_SPEC = /^templates|\.test\.ts$/;

export interface Scaffold {
  created: string[];
  /** Were there already, and are as they were. */
  kept: string[];
  /** package.json was given `"type": "module"`. */
  made_module: boolean;
}

/** Only where no code can mind: package.json is missing, or is what `npm install` leaves in an empty folder. */
function makeModule(folder: string): boolean {
  const file = join(folder, 'package.json');
  const manifest = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  const isBare = Object.keys(manifest).every((key) => /dependencies$/i.test(key));
  if (!isBare || readdirSync(folder).some((name) => /\.[jt]sx?$|^(src|lib|bin)$/.test(name))) return false;
  writeFileSync(file, `${JSON.stringify({ type: 'module', ...manifest }, null, 2)}\n`);
  return true;
}

export function scaffold(folder: string): Scaffold {
  const hasSpec = existsSync(join(folder, SPEC_SOURCE));
  const result: Scaffold = { created: [], kept: [], made_module: makeModule(folder) };
  const sources = readdirSync(STARTER, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(STARTER, join(entry.parentPath, entry.name)))
    .sort();
  for (const source of sources) {
    // npm leaves a file named .gitignore out of a package.
    const name = source.replace(/^gitignore$/, '.gitignore');
    const target = join(folder, name);
    if (existsSync(target)) result.kept.push(name);
    else if (!hasSpec || !FOR_STARTER_SPEC.test(name)) {
      mkdirSync(dirname(target), { recursive: true });
      copyFileSync(join(STARTER, source), target, constants.COPYFILE_EXCL);
      result.created.push(name);
    }
  }
  return result;
}

export function describeScaffold({ created, kept, made_module }: Scaffold): string {
  const files = [...created.map((name) => ['created', name]), ...kept.map((name) => ['kept', name])];
  if (made_module) files.push(['set', '"type": "module" in package.json']);
  const hasOwnApp = kept.includes('cdk.json') && created.includes('belfry.app.ts');
  return [
    table(files),
    ...(hasOwnApp ? ['', 'cdk.json runs your own app: add the construct to it, as belfry.app.ts does.'] : []),
    ...(kept.includes('.gitignore') && created.length > 0 ? ['', 'Add .belfry/ to your .gitignore.'] : []),
    '',
    'Next:',
    table([
      ['  npx belfry preview password_reset', 'see what it says'],
      ['  npx tsx --test belfry.test.ts', 'watch it climb the ladder, in a test'],
      ['  npx belfry dev', 'run it all on this machine, and then in another terminal:'],
    ]),
    '  npx belfry send order_receipt --to ada --email ada@example.com --verified order_id=A-1 total=59.00 --wait',
    '',
    `Add your own templates in ${SPEC_SOURCE}. The manual is in node_modules/belfry/docs/, from quick-start.md.`,
  ].join('\n');
}
