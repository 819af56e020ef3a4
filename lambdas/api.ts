import { allRoutes } from '../lib/api/routes/index.js';
import { httpHandler } from './shared/http.js';
import { readBundled } from './shared/services.js';

export const handler = httpHandler(allRoutes((name) => readBundled(`web/${name}`)));
