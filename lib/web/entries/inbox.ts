import { BelfryInbox } from '../inbox/index.js';

// The API serves this file, so a page need not say where the API is.
BelfryInbox.defaultUrl = new URL('..', import.meta.url).href;
