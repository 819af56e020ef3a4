import { sweep } from '../lib/pipeline/sweep.js';
import { openTable, settings } from './shared/services.js';

export const handler = (): Promise<void> => sweep(openTable(), settings);
