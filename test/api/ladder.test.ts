import { describe, expect, test } from 'vitest';
import { belfryForFile, createUser, ok } from '../support/belfry.js';

const belfry = belfryForFile();

const reset = (to: string) =>
  ok(belfry, 'POST', '/v1/notifications', {
    template: 'password_reset',
    to,
    data: { token_id: `token-of-${to}`, reset_url: 'https://acme.example/reset?t=s3cret' },
  });
const callsFor = async (id: string) => (await belfry.outbox({ notification_id: id })).map(({ channel }) => channel).sort();
const read = (id: string) => ok(belfry, 'GET', `/v1/notifications/${id}`);

describe('a password reset', () => {
  test('goes to both devices at once, and by email and SMS at 30 s', async () => {
    const { id, channels } = await reset((await createUser(belfry, { devices: 2 })).id);
    expect(channels).toMatchObject({ push: { status: 'queued' }, email: { status: 'waiting' }, sms: { status: 'waiting' } });
    expect(await callsFor(id)).toEqual(['push', 'push']);
    await belfry.advance(29);
    expect(await callsFor(id)).toEqual(['push', 'push']);
    await belfry.advance(1);
    expect(await callsFor(id)).toEqual(['email', 'push', 'push', 'sms']);
    await belfry.advance(86_400);
    expect(await callsFor(id)).toHaveLength(4);
    const { attempts } = await read(id);
    expect(attempts.map(({ status, template_version }) => [status, template_version])).toEqual(Array(4).fill(['sent', 1]));
    expect(await belfry.logs({ level: 'error' })).toEqual([]);
  });
});
