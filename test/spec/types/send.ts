// Compiled, never run: each expected error must be one.
import type spec from '../../../belfry.spec.js';
import { type CompiledSpec, defineSpec, type TemplateData, type TemplateName } from '../../../lib/spec/index.js';

declare function sender<S>(): <Name extends TemplateName<S>>(name: Name, data: TemplateData<S, Name>) => void;

const send = sender<typeof spec>();
send('password_reset', { token_id: 7, reset_url: 'https://a.example' });
send('like', {});
send('like', { article_id: 1, content: null });
send('risk_alert', { detail: { nested: [1] } });
// @ts-expect-error a wrong name
send('pasword_reset', { token_id: '7', reset_url: 'https://a.example' });
// @ts-expect-error a missing field
send('password_reset', { token_id: '7' });
// @ts-expect-error an unknown field
send('like', { articleId: '1' });
// @ts-expect-error a wrong type
send('invite', { invite_url: 7 });
// @ts-expect-error callers cannot send the digest
send('digest', {});

const small = defineSpec({
  sender: { name: 'Acme' },
  templates: {
    plain: { category: 'security', sms: { text: 'Hi' } },
    grown: {
      category: 'security',
      data: { a: 'string' },
      live: 2,
      versions: { 1: { sms: { text: 'Hi' } }, 2: { data: { b: 'number' }, sms: { text: 'Hi' } } },
    },
  },
});
const sendSmall = sender<typeof small>();
sendSmall('plain', {});
sendSmall('grown', { a: 'a', b: 1 });
// @ts-expect-error the live version needs b
sendSmall('grown', { a: 'a' });
// @ts-expect-error it takes no data
sendSmall('plain', { a: 'a' });

sender<CompiledSpec>()('anything', { goes: true });
