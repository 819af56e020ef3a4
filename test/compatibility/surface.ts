// What users' code and scripts can depend on, one line each.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseFileSync } from '@swc/core';
import type { Command } from 'commander';
import { allRoutes } from '../../lib/api/routes/index.js';
import { createProgram } from '../../lib/cli/program.js';

export const PIN_FILE = 'test/compatibility/surface.txt';

const statementsOf = (file: string): any[] => parseFileSync(file, { syntax: 'typescript' }).body;

/** Read from the source, so that types count too. */
function exportsOf(file: string): string[] {
  return statementsOf(file).flatMap(({ type, source, specifiers, declaration }) => {
    if (type === 'ExportAllDeclaration') return exportsOf(join(dirname(file), source.value.replace(/js$/, 'ts')));
    if (type === 'ExportNamedDeclaration') return specifiers.map(({ exported, orig }) => (exported ?? orig).value);
    if (type !== 'ExportDeclaration') return [];
    return (declaration.declarations ?? [declaration]).map(({ id, identifier }) => (id ?? identifier).value);
  });
}

function packageExports() {
  const entries = Object.entries<{ default?: string }>(JSON.parse(readFileSync('package.json', 'utf8')).exports);
  return entries.flatMap(([path, { default: built }]) => {
    const names = built ? exportsOf(built.replace('./dist/', '').replace(/js$/, 'ts')) : [];
    return names.map((name) => `export ${join('belfry', path)} ${name}`);
  });
}

function constructProps() {
  const declarations = statementsOf('lib/infra/props.ts').map(({ declaration }) => declaration);
  return declarations
    .filter((declaration) => declaration?.type === 'TsInterfaceDeclaration')
    .flatMap(({ id, body }) =>
      body.body.map(({ key, optional }) => `prop ${id.value}.${key.value}${optional ? '?' : ''}`),
    );
}

function commandLines(command: Command, above = 'cli'): string[] {
  const path = `${above} ${command.name()}`;
  const flags = command.options.flatMap(({ long, short }) => [long ?? [], short ?? []].flat());
  return [
    path,
    ...flags.map((flag) => `${path} ${flag}`),
    ...command.commands.flatMap((each) => commandLines(each, path)),
  ];
}

export function publicSurface() {
  const routes = allRoutes(() => '').map(({ method, path }) => `route ${method} ${path}`);
  return [...packageExports(), ...routes, ...constructProps(), ...commandLines(createProgram())].sort();
}
