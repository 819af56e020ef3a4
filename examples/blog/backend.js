// What a real blog does on its server. An API key never belongs in a page; this one opens only the local runtime.
const KEY = 'belfry_local';

async function post(path, body = {}) {
  const response = await fetch(path, {
    method: 'POST',
    headers: { authorization: `Bearer ${KEY}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}

export const tokenFor = async (user) => (await post(`/v1/users/${user}/token`)).token;

export const notify = (request) => post('/v1/notifications', request);

export const retract = (id) => post(`/v1/notifications/${id}/retract`);
