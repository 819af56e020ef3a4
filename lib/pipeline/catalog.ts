// Templates come from the spec, or from the table when a message has outlived their place in it.
import { invalid } from '../domain/errors.js';
import type { CompiledSpec, Template, TemplatePolicy, TemplateVersion } from '../spec/compiled.js';
import { suggest } from '../spec/nearest.js';
import { publishedPolicyAt, publishedVersionAt } from '../store/templates.js';
import type { Services } from './services.js';

export const templateIn = (spec: CompiledSpec, name: string): Template | undefined =>
  Object.hasOwn(spec.templates, name) ? spec.templates[name] : undefined;

export function sendableTemplate(spec: CompiledSpec, typed: string): Template {
  const template = templateIn(spec, typed.trim().toLowerCase());
  if (template && template.name !== spec.digest?.template) return template;
  const names = Object.keys(spec.templates).filter((name) => name !== spec.digest?.template);
  throw invalid('template', `The spec has no such template to send. ${suggest(typed, names)}`);
}

export async function policyOf({ spec, table }: Services, name: string): Promise<TemplatePolicy> {
  const policy = templateIn(spec, name) ?? (await table.get(publishedPolicyAt(name)))?.policy;
  if (!policy) throw new Error(`The template ${name} was never published.`);
  return policy;
}

export async function versionOf(
  { spec, table }: Services,
  { template, template_version }: { template: string; template_version: number },
): Promise<TemplateVersion> {
  const current = templateIn(spec, template)?.versions.find(({ version }) => version === template_version);
  if (current) return current;
  const published = await table.get(publishedVersionAt(template, template_version));
  if (!published) throw new Error(`Version ${template_version} of ${template} was never published.`);
  return JSON.parse(published.content);
}
