export { InboxClient, type InboxClientOptions, InboxError, type TokenProvider } from './client.js';
export { type FeedState, InboxFeed } from './feed.js';
export type * from './types.js';
