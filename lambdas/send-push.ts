import { pushCourier } from '../lib/pipeline/couriers.js';
import { required } from '../lib/pipeline/services.js';
import { fcmProvider } from '../lib/providers/fcm.js';
import { senderFor } from './shared/sender.js';
import { settings } from './shared/services.js';

export const handler = senderFor(pushCourier(fcmProvider(required(settings.push, 'push').secretId)));
