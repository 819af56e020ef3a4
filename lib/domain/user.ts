import type { ConsentStanding } from './consent.js';
import type { Preferences } from './preferences.js';
import type { Instant } from './time.js';

export const PLATFORMS = ['ios', 'android', 'web'] as const;

export interface Device {
  token: string;
  platform: (typeof PLATFORMS)[number];
  created_at: Instant;
}

export interface Profile {
  name?: string;
  email?: string;
  email_verified?: boolean;
  phone?: string;
  country?: string;
  locale?: string;
  time_zone?: string;
}

/** All that the rules know of a person, whether a saved user or a bare address. */
export interface Recipient extends Profile {
  /** Where the number belongs, which need not be where the user lives. */
  phone_country?: string;
  devices?: Device[];
  consents?: ConsentStanding;
  preferences?: Preferences;
  legal_hold?: { reason: string; at: Instant };
  /** All that is left of a user while their rows are being deleted. */
  erasing?: boolean;
}

export interface User extends Recipient {
  id: string;
  created_at: Instant;
}

export const addressOn = (channel: string, recipient: Recipient): string | undefined =>
  channel === 'email' ? recipient.email : channel === 'sms' ? recipient.phone : undefined;
