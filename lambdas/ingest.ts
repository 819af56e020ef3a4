import { SENDING_ROUTES } from '../lib/api/routes/sending.js';
import { httpHandler } from './shared/http.js';

export const handler = httpHandler(SENDING_ROUTES);
