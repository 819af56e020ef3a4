import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { runInThisContext } from 'node:vm';

/** Runs a CommonJS file with its own `require`, and with `globals` in place of the process's. */
export function loadModule<Exports>(file: string, globals: object, require: (name: string) => unknown): Exports {
  const globalThisProxy: object = new Proxy(
    { ...globals },
    {
      get: (own, name) => Reflect.get(name in own ? own : globalThis, name),
      has: (own, name) => name in own || name in globalThis,
    },
  );
  const shadows = {
    ...globals,
    globalThis: globalThisProxy,
    global: globalThisProxy,
    // `import()` would go round `require`.
    __import: async (name: string) => ({ default: require(name), ...(require(name) as object) }),
  };
  const source = readFileSync(file, 'utf8').replace(/(?<![\w.$])import\((?=["'])/g, '__import(');
  const wrapper = `(({${Object.keys(shadows)}}) => function (exports, require, module, __filename, __dirname) {${source}\n})`;
  const module = { exports: {} };
  runInThisContext(wrapper, file)(shadows).call(module.exports, module.exports, require, module, file, dirname(file));
  return module.exports as Exports;
}
