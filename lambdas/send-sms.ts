import { smsCourier } from '../lib/pipeline/couriers.js';
import { required } from '../lib/pipeline/services.js';
import { smsProvider } from '../lib/providers/sms.js';
import { senderFor } from './shared/sender.js';
import { settings } from './shared/services.js';

const sms = required(settings.sms, 'sms');

export const handler = senderFor(smsCourier(smsProvider(sms, settings.publicUrl), sms.perSecond));
