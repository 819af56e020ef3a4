import type { Calls } from '../calls.js';
import type { List, ListOptions } from '../list.js';
import { path } from '../paths.js';
import type { CallOptions, KeyedOptions } from '../transport.js';
import type { BroadcastRequest, Id, Responses, SendRequest } from '../types.js';

export interface SendingMethods<S> {
  send(request: SendRequest<S>, options?: KeyedOptions): Promise<Responses['send']>;
  sendBatch(notifications: readonly SendRequest<S>[], options?: KeyedOptions): Promise<Responses['sendBatch']>;
  preview(request: SendRequest<S>, options?: CallOptions): Promise<Responses['preview']>;
  resend(id: string, options?: KeyedOptions): Promise<Responses['resend']>;
  getNotification(id: string, options?: CallOptions): Promise<Responses['getNotification']>;
  ack(id: string, options?: CallOptions): Promise<Responses['ack']>;
  cancel(id: string, options?: CallOptions): Promise<Responses['cancel']>;
  retract(id: string, options?: CallOptions): Promise<Responses['retract']>;
  retractEvent(user: Id, event: Id, options?: CallOptions): Promise<Responses['retractEvent']>;
  listNotifications(user: Id, options?: ListOptions): List<Responses['listNotifications']>;
  listAddressNotifications(address: string, options?: ListOptions): List<Responses['listAddressNotifications']>;
  subscribe(topic: Id, user: Id, options?: CallOptions): Promise<Responses['subscribe']>;
  unsubscribe(topic: Id, user: Id, options?: CallOptions): Promise<Responses['unsubscribe']>;
  listTopics(options?: ListOptions): List<Responses['listTopics']>;
  listSubscribers(topic: Id, options?: ListOptions): List<Responses['listSubscribers']>;
  listSubscriptions(user: Id, options?: ListOptions): List<Responses['listSubscriptions']>;
  broadcast(request: BroadcastRequest<S>, options?: KeyedOptions): Promise<Responses['broadcast']>;
  getBroadcast(id: string, options?: CallOptions): Promise<Responses['getBroadcast']>;
  cancelBroadcast(id: string, options?: CallOptions): Promise<Responses['cancelBroadcast']>;
}

export const sendingMethods = <S>({ keyed, list, safe }: Calls): SendingMethods<S> => ({
  send: (request, options) => keyed('/v1/notifications', options, request),
  sendBatch: (notifications, options) => keyed('/v1/notifications/batch', options, { notifications }),
  preview: (request, options) => safe('POST', '/v1/notifications/preview', options, request),
  resend: async (id, options) => keyed(path`/v1/notifications/${id}/resend`, options),
  getNotification: async (id, options) => safe('GET', path`/v1/notifications/${id}`, options),
  ack: async (id, options) => safe('POST', path`/v1/notifications/${id}/ack`, options),
  cancel: async (id, options) => safe('POST', path`/v1/notifications/${id}/cancel`, options),
  retract: async (id, options) => safe('POST', path`/v1/notifications/${id}/retract`, options),
  retractEvent: async (user, event, options) => safe('POST', path`/v1/users/${user}/events/${event}/retract`, options),
  listNotifications: (user, options) => list(path`/v1/users/${user}/notifications`, options),
  listAddressNotifications: (address, options) => list(path`/v1/addresses/${address}/notifications`, options),
  subscribe: async (topic, user, options) => safe('PUT', path`/v1/topics/${topic}/subscribers/${user}`, options),
  unsubscribe: async (topic, user, options) => safe('DELETE', path`/v1/topics/${topic}/subscribers/${user}`, options),
  listTopics: (options) => list('/v1/topics', options),
  listSubscribers: (topic, options) => list(path`/v1/topics/${topic}/subscribers`, options),
  listSubscriptions: (user, options) => list(path`/v1/users/${user}/subscriptions`, options),
  broadcast: (request, options) => keyed('/v1/broadcasts', options, request),
  getBroadcast: async (id, options) => safe('GET', path`/v1/broadcasts/${id}`, options),
  cancelBroadcast: async (id, options) => safe('POST', path`/v1/broadcasts/${id}/cancel`, options),
});
