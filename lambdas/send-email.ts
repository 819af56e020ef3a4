import { emailCourier } from '../lib/pipeline/couriers.js';
import { required } from '../lib/pipeline/services.js';
import { sesProvider } from '../lib/providers/ses.js';
import { senderFor } from './shared/sender.js';
import { settings } from './shared/services.js';

const { standby, attachmentsBucket, ...primary } = required(settings.email, 'email');

export const handler = senderFor(
  emailCourier(sesProvider(primary, attachmentsBucket), standby && sesProvider(standby, attachmentsBucket)),
);
