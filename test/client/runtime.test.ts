import { expect, it } from 'vitest';
import { type ClientOptions, createClient } from '../../lib/client/index.js';
import { belfryForFile, createUser } from '../support/belfry.js';

const belfry = belfryForFile();
const connect = (options: Partial<ClientOptions> = {}) =>
  createClient({ url: belfry.url, key: belfry.key, ...options });
const receipt = (to: string) => ({ template: 'order_receipt', to, data: { order_id: 'A1', total: '$5' } });

it('sends once when the first answer is lost', async () => {
  const user = await createUser(belfry);
  let tries = 0;
  const lossy: typeof fetch = async (url, init) => {
    const response = await fetch(url, init);
    if (++tries === 1) throw new TypeError('fetch failed');
    return response;
  };
  const { id } = await connect({ fetch: lossy }).send(receipt(user.id));
  expect(tries).toBe(2);
  expect(await belfry.outbox({ to: user.email })).toMatchObject([{ notification_id: id }]);
});

it('takes the caller’s own key in any alphabet, and otherwise makes a new one for each call', async () => {
  const request = receipt((await createUser(belfry)).id);
  const idOf = async (idempotencyKey?: string) => (await connect().send(request, { idempotencyKey })).id;
  expect(await idOf('订单-1')).toBe(await idOf('订单-1'));
  expect(await idOf()).not.toBe(await idOf());
});

it('throws the API’s own refusal', async () => {
  const sending = connect().send({ template: 'login_code', to: 'u1', data: {} });
  await expect(sending).rejects.toMatchObject({ status: 422, code: 'invalid', field: 'data.code', isTransient: false });
});

it.each(['..', '.', 'a/b', 'a?b', 'a#b', '100%', 'a%2Fb', 'a\\b', '-', ' a+b ', '用户'])(
  'carries %j as an id and as a token',
  async (id) => {
    const client = connect();
    await client.saveUser(id, {});
    await client.addDevice(id, { token: id, platform: 'web' });
    await client.removeDevice(id, id);
    expect([(await client.getUser(id)).id, await client.listDevices(id).all()]).toEqual([id, []]);
  },
);
