import type { RenderInput } from '../render/content.js';
import type { CompiledSpec, TemplatePolicy, TemplateVersion } from './compiled.js';
import { KINDS } from './policy.js';

/** Every variable that a version could use, filled in. */
export function sampleInput(version: TemplateVersion, locale: string, sender: RenderInput['sender']): RenderInput {
  return {
    data: version.sample,
    user: { name: 'Ada', locale, time_zone: 'UTC' },
    actor: 'Grace',
    sender,
    unsubscribeUrl: 'https://example.com/unsubscribe/sample',
  };
}

/** The least that a caller may send: no optional field, no name, no actor. */
export function sparseInput(version: TemplateVersion, locale: string, sender: RenderInput['sender']): RenderInput {
  const required = Object.entries(version.sample).filter(([name]) => !version.data[name]?.optional);
  return {
    ...sampleInput(version, locale, sender),
    data: Object.fromEntries(required),
    user: { locale, time_zone: 'UTC' },
    actor: undefined,
  };
}

/** For a preview with no user. As in a real send, mail that cannot be switched off gets no unsubscribe link. */
export function previewInput(
  spec: CompiledSpec,
  template: TemplatePolicy,
  version: TemplateVersion,
  locale: string = version.defaultLocale,
): RenderInput {
  const input = sampleInput(version, locale, spec.sender);
  return KINDS[template.category.kind].essential ? { ...input, unsubscribeUrl: undefined } : input;
}
