import { type Runtime, type RuntimeOptions, startRuntime } from './index.js';
import { Invocation } from './lambda/invocation.js';

/** For a process that does nothing else: it takes Lambda's time zone, and outlives a handler's stray error. */
export async function startInOwnProcess(options: RuntimeOptions): Promise<Runtime> {
  process.env.TZ = 'UTC';
  const runtime = await startRuntime(options);
  const blameInvocation = (error: unknown): void => {
    const invocation = Invocation.current.getStore();
    if (!invocation) throw error;
    runtime.cloud.core.logs.add('error', invocation.functionName, String(error), { code: 'Runtime.UnhandledError' });
    invocation.kill('crashed');
  };
  process.on('unhandledRejection', blameInvocation).on('uncaughtException', blameInvocation);
  return runtime;
}
