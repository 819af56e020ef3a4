// The stacks that worlds run on.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { synthesize } from '../../lib/local/stack/synth.js';
import { type Variant, variantOptions } from '../support/variant.js';

/** The last release, which an upgrade starts from. */
export const RELEASE = 'b97a916';
export const SOURCES = [
  ...['bin', 'lambdas', 'lib', 'templates', 'test/support'],
  ...['belfry.spec.ts', 'cdk.json', 'package.json', 'tsconfig.json'],
];

const EXAMPLE = { events: { bus: true }, everyPush: true };
const VARIANTS = {
  example: EXAMPLE,
  edited: { ...EXAMPLE, specFile: 'test/simulation/edited-spec.ts' },
  twilio: { ...EXAMPLE, twilio: true },
};

export type StackName = keyof typeof VARIANTS | 'released';
/** Gives the folder of a stack's cloud assembly. */
export type Stacks = (name: StackName) => Promise<string>;

/** Deploying the edit's predecessor is a rollback. The same stack again only makes every function start cold. */
export const DEPLOYED_NEXT: Record<StackName, StackName> = {
  released: 'example',
  example: 'edited',
  edited: 'example',
  twilio: 'twilio',
};

/** Every stack that a world may run, from the first on. */
export function stacksFrom(first: StackName): StackName[] {
  const names = new Set([first]);
  for (const name of names) names.add(DEPLOYED_NEXT[name]);
  return [...names];
}

/** A shallow clone or a tarball has no history to take it from. */
export const hasRelease = () => spawnSync('git', ['cat-file', '-e', `${RELEASE}^{commit}`]).status === 0;

/** It lies inside the project, so it is built with the project's packages. */
function checkOutRelease() {
  const folder = `.belfry/releases/${RELEASE}`;
  if (existsSync(folder)) return folder;
  mkdirSync('.belfry/releases', { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  const input = execFileSync('git', ['archive', RELEASE, ...SOURCES], { maxBuffer: Infinity });
  execFileSync('tar', ['-x', '-C', draft], { input });
  try {
    renameSync(draft, folder);
  } catch (error) {
    // Another process may have been quicker.
    if (!existsSync(folder)) throw error;
  }
  return folder;
}

const synthesizeRelease = () =>
  synthesize({
    ...variantOptions(EXAMPLE),
    app: 'node --import tsx test/support/variant-app.ts',
    cwd: checkOutRelease(),
  });

/** Each is synthesized when it is first asked for, from the source in `cwd`. */
export function stacksOf(cwd = '.', more: Variant = {}): Stacks {
  const made: Partial<Record<StackName, Promise<string>>> = {};
  return (name) =>
    (made[name] ??=
      name === 'released'
        ? synthesizeRelease()
        : synthesize({ ...variantOptions({ ...VARIANTS[name], ...more }), cwd }));
}
