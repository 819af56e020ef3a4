import { invalid } from '../../../domain/errors.js';
import { PLATFORMS } from '../../../domain/user.js';
import type { Kind } from '../kind.js';
import { required } from '../row.js';
import { FULL_PAGES, ofEachUser, USER_HEADINGS } from './shared.js';

const LONGEST_TOKEN = 1_024;

export const devices: Kind = {
  columns: { user_id: USER_HEADINGS, token: ['device token', 'push token'], platform: [] },
  required: ['user_id', 'token', 'platform'],
  read(row) {
    const user = row.id('user_id');
    const token = required('token', row.text('token'));
    if (token.length > LONGEST_TOKEN) throw invalid('token', `token may have at most ${LONGEST_TOKEN} characters.`);
    const platform = required('platform', row.choice('platform', PLATFORMS));
    return {
      touches: [user, token],
      needsUser: user,
      async apply(client) {
        await client.addDevice(user, { token, platform });
      },
    };
  },
  export: (client) => ofEachUser(client, async (id) => (await client.listDevices(id, FULL_PAGES).all()).reverse()),
};
