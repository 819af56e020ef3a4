import type { AddressChannel } from '../domain/address.js';
import { normalizeEmail } from '../domain/email-address.js';
import { notFound } from '../domain/errors.js';
import { isNotificationId } from '../domain/ids.js';
import type { Notification } from '../domain/notification.js';
import { normalizeCountry, normalizePhone } from '../domain/phone.js';
import type { ApiKey } from '../store/api-keys.js';
import { checkTemplate } from './auth.js';

const noSuchNotification = (): Error => notFound('No notification has this id, or it is past the retention period.');

export function notificationId(text: string): string {
  if (!isNotificationId(text)) throw noSuchNotification();
  return text;
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw noSuchNotification();
  return value;
}

export function visibleTo(key: ApiKey, notification: Notification | undefined): Notification {
  checkTemplate(key, found(notification).template);
  return found(notification);
}

export interface Address {
  channel: AddressChannel;
  address: string;
}

export function readAddress(
  typed: string,
  field: string,
  { channel, country }: { channel?: AddressChannel; country?: string } = {},
): Address {
  if ((channel ?? (typed.includes('@') ? 'email' : 'sms')) === 'email')
    return { channel: 'email', address: normalizeEmail(typed, field) };
  // A plus sign that was not escaped in a query arrives as a space.
  const number = country ? typed : typed.replace(/^ (?=\d)/, '+');
  return {
    channel: 'sms',
    address: normalizePhone(number, country && normalizeCountry(country, 'country'), field).number,
  };
}
