import type { GuaranteeTable } from './guarantees.js';

export const CONSENT_SOURCES_SETTING = 'Consent is collected at';

/** The API tells a deployed spec's consent sources only in its guarantee table, as one line of text. */
export const consentSourcesIn = ({ settings }: Pick<GuaranteeTable, 'settings'>): string[] =>
  settings.find(({ name }) => name === CONSENT_SOURCES_SETTING)?.value.split(', ') ?? [];
