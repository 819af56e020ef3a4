import { z } from 'zod';
import type { Cloud } from '../cloud.js';
import type { LambdaFunction } from '../lambda/function.js';
import { BadInput, checked, type LocalRoutes } from './route.js';

const invoke = z.strictObject({ function: z.string(), event: z.unknown().default({}) });

const crash = z.strictObject({
  function: z.string(),
  call: z.int().min(1).default(1),
  when: z.enum(['before', 'after']).default('before'),
  service: z.string().optional(),
  operation: z.string().optional(),
});
export type CrashRequest = z.input<typeof crash>;

const deploy = z.strictObject({ assembly: z.string().optional() });

/** `redeploy` takes a cloud assembly's folder; without one it synthesizes the app again. */
export function functionRoutes(cloud: Cloud, redeploy: (assembly?: string) => Promise<void>): LocalRoutes {
  function named(name: string): LambdaFunction {
    const found = cloud.functions.named(name);
    if (found) return found;
    const known = new Set(cloud.functions.all.map((each) => each.name));
    throw new BadInput(`There is no function ${name}. Use one of: ${[...known].join(', ')}.`, 'function');
  }
  return {
    'POST invoke': checked(invoke, async (input) => {
      const result = await named(input.function).invoke(input.event);
      return result.ok ? { ok: true, result: result.value } : { ok: false, error: result.errorMessage };
    }),
    'POST crash': checked(crash, (plan) => {
      named(plan.function);
      cloud.network.crashPlans.push(plan);
    }),
    'DELETE crash': () => ({ cleared: cloud.network.crashPlans.splice(0).length }),
    'POST deploy': checked(deploy, ({ assembly }) =>
      redeploy(assembly).catch((error) => {
        throw new BadInput(error.message);
      }),
    ),
  };
}
