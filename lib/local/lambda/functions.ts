import type { Permission } from '../aws/call.js';
import type { Stack } from '../stack/stack.js';
import { Unsupported } from '../stack/unsupported.js';
import { type FunctionProps, type Host, LambdaFunction } from './function.js';

export class Functions {
  all: LambdaFunction[] = [];

  constructor(private readonly host: Host) {}

  deploy(stack: Stack): void {
    const resources = stack.ofType<FunctionProps>('AWS::Lambda::Function');
    this.all = resources.map((resource) => new LambdaFunction(this.host, stack, resource));
  }

  named(name: string): LambdaFunction | undefined {
    return this.all.find((candidate) => candidate.name === name);
  }

  /** Takes a physical name, an ARN, or a URI with the ARN in it. */
  get(reference: string): LambdaFunction {
    const name = /:function:([^:/]+)/.exec(reference)?.[1] ?? reference;
    const found = this.all.find(({ resource }) => resource.ref === name);
    if (!found) throw new Unsupported(`a call to ${reference}, which is not a function of the stack`);
    return found;
  }
}

/** Lambda checks these when an event source is attached, and fails the deploy. */
export function requireGrants(target: LambdaFunction, permissions: Permission[]): void {
  const refusal = target.role.refusal(permissions);
  if (refusal) throw new Error(`The stack would not deploy: ${target.name} is ${refusal}.`);
}
