/** The SDK sets no timeouts of its own. The one for connecting also covers the wait for a free socket. */
export const CLIENT_SETTINGS = {
  requestHandler: { connectionTimeout: 3_000, requestTimeout: 5_000, throwOnRequestTimeout: true },
};
