import { describe, expect, it } from 'vitest';
import { defineSpec } from '../../lib/spec/index.js';
import { problemsOf, sender, specWith } from './support.js';

const sms = { text: 'Hi' };
const push = { title: 'Hi' };
const email = { subject: 'Hi', text: 'Hello' };
const footer = '<a href="{{ unsubscribe_url }}">Leave</a> {{ sender.postal_address }}';
const news = { category: 'marketing', email: { subject: 'News', html: footer } };
const secret = { code: { type: 'string', secret: true } };
const ladders = { up: [{ channels: ['push'] }, { after: '30s', channels: ['email', 'sms'], criticalOnly: ['sms'] }] };
const digest = { digest: {}, templates: { digest: { ...news, category: 'social' } } };

describe('defineSpec', () => {
  it('needs only a sender, a category and a body', () => {
    const spec = defineSpec({ sender: { name: 'Acme' }, templates: { welcome: { category: 'transactional', email } } });
    expect(spec.templates.welcome).toMatchObject({
      channels: ['email'],
      lane: 'urgent',
      lawfulBasis: 'contract',
      live: 1,
    });
    expect(Object.keys(spec.categories)).toEqual(['transactional']);
    expect(spec).toStrictEqual(JSON.parse(JSON.stringify(spec)));
  });

  it('gives critical-only channels to critical templates alone', () => {
    const rungs = (critical: boolean) =>
      specWith({ ladder: 'up', critical, push, email, sms }, { ladders }).templates.t!.ladder!.rungs.map(
        (r) => r.channels,
      );
    expect(rungs(true)).toEqual([['push'], ['email', 'sms']]);
    expect(rungs(false)).toEqual([['push'], ['email']]);
  });

  it.each([
    [[{ channels: ['push'] }]],
    [[{ channels: ['push'] }, { after: '1m', channels: ['sms'], criticalOnly: ['sms'] }]],
  ])('compiles a ladder with nothing to wait for to plain channels', (up) => {
    const { t } = specWith({ ladder: 'up', push }, { ladders: { up } }).templates;
    expect([t!.channels, t!.ladder]).toEqual([['push'], undefined]);
  });

  it.each(['90m', '1.5h', '90 minutes', '90 Mins', ' 5400 s'])('reads the duration %s', (lifetime) => {
    expect(specWith({ sms, lifetime }).templates.t!.lifetimeSeconds).toBe(5400);
  });

  it('lists every problem in one error', () => {
    const problems = problemsOf(() =>
      specWith(
        { sms: { text: '{{ cde }}' }, data: secret, critcal: true, lawfulBasis: 'consent' },
        { limts: {}, quietHours: { start: '9pm' }, templates: { u: { category: 'secruity', sms } } },
      ),
    );
    expect(problems.toSorted()).toEqual([
      expect.stringMatching(/^quietHours.start: .*'21:00'/),
      'spec: "limts" is not an option. Did you mean "limits"?',
      expect.stringMatching(/^templates.t.lawfulBasis: consent does not fit/),
      expect.stringMatching(/^templates.t.v1.en.sms.text: "cde" .* Did you mean "code"/),
      'templates.t: "critcal" is not an option. Did you mean "critical"?',
      expect.stringMatching(/^templates.u.category: .* Did you mean "security"/),
    ]);
  });

  it.each<[string, object, object, RegExp]>([
    ['no body', {}, {}, /t: It has no bodies/],
    ['a channel with no body', { sms, channels: ['sms', 'push'] }, {}, /v1: It has no push body/],
    ['a misspelt channel', { sms, channels: ['SMS'] }, {}, /channels.0: .*Did you mean "sms"/],
    ['a misspelt type', { sms, data: { a: 'strng' } }, {}, /data.a.type: .*Did you mean "string"/],
    ['a reserved field', { sms, data: { user: 'string' } }, {}, /data.user: .*Rename/],
    ['a number as a duration', { sms, lifetime: 30 }, {}, /lifetime: .*'30s'/],
    ['milliseconds', { sms, lifetime: '500ms' }, {}, /lifetime: .*'30s'/],
    ['a live version that is not there', { sms, live: 2 }, {}, /live: There is no version 2/],
    ['a sample of the wrong type', { sms, data: { a: 'url' }, sample: { a: 'x' } }, {}, /sample: data.a must be a URL/],
    ['an unknown dedupe field', { sms, data: secret, dedupeBy: 'cod' }, {}, /dedupeBy: .*"code"/],
    ['an unknown distinct field', { sms, distinctBy: ['acter'] }, {}, /distinctBy: .*"actor"/],
    ['an unknown ladder', { sms, ladder: 'upp' }, { ladders }, /ladder: .*Did you mean "up"/],
    ['a channel twice', { push, email, ladder: 'up', channels: ['email'] }, { ladders }, /email would go twice/],
    ['a life shorter than its ladder', { push, email, ladder: 'up', lifetime: '30s' }, { ladders }, /its ladder/],
    ['a life shorter than a hold', { category: 'marketing', sms, lifetime: '8h' }, {}, /longer than 11 hours/],
    ['a life longer than retention', { sms, lifetime: '31d' }, { retentionDays: 30 }, /retentionDays/],
    ['a rung with no wait', { sms }, { ladders: { a: [{ channels: ['push'] }, { channels: ['sms'] }] } }, /a.1.after/],
    [
      'a channel on two rungs',
      { sms },
      { ladders: { a: [{ channels: ['sms'] }, { after: '1m', channels: ['sms'] }] } },
      /earlier rung/,
    ],
    [
      'email in a ladder and a digest',
      { category: 'social', push, email, ladder: 'up', digested: true, digest: { line: 'x' } },
      { ladders, ...digest },
      /email would go twice/,
    ],
    ['a secret article_id', { sms, data: { article_id: secret.code } }, {}, /article_id: .*cannot be secret/],
    ['a name in capitals', { sms }, { categories: { Billing: { kind: 'social' } } }, /Billing: Use a name like/],
    ['no retention', { sms }, { retentionDays: 0 }, /retentionDays: Use 1 or more/],
    ['a root that is undefined', { sms }, { root: undefined }, /root: Give the path/],
    ['a category of no kind', { sms }, { categories: { billing: {} } }, /billing.kind: /],
    ['an unknown country', { sms }, { sms: { allowedCountries: ['us', 'UK'] } }, /allowedCountries.1: .*'GB'/],
    ['an unknown zone', { sms }, { quietHours: { timeZone: 'Mars/Base' } }, /timeZone: .*IANA/],
    ['marketing without consent', { ...news, lawfulBasis: 'legitimate_interest' }, {}, /lawfulBasis: .*Use consent/],
    ['critical marketing', { ...news, critical: true }, {}, /critical: Only a security/],
    ['marketing with no address set', news, { sender: { name: 'Acme' } }, /Set sender.postalAddress/],
    [
      'a link left in a comment',
      { ...news, email: { subject: 'N', html: '<!-- {{ unsubscribe_url }} -->{{ sender.postal_address }}' } },
      {},
      /unsubscribe link/,
    ],
    [
      'a text part with no address',
      { ...news, email: { ...news.email, text: '{{ unsubscribe_url }}' } },
      {},
      /postal address/,
    ],
    [
      'a translation with no address',
      { ...news, locales: { fr: { email: { subject: 'N', text: '{{ unsubscribe_url }}' } } } },
      {},
      /fr.email: .*postal address/,
    ],
    [
      'a digest with no address',
      { sms },
      {
        digest: {},
        templates: { digest: { category: 'social', email: { subject: 'D', text: '{{ unsubscribe_url }}' } } },
      },
      /digest.v1.en.email: .*postal address/,
    ],
    ['a digest with no wrapper', { sms }, { digest: {} }, /digest.template: Add a template "digest"/],
    [
      'a digested security message',
      { category: 'security', digested: true, digest: { line: 'x' } },
      digest,
      /digested: A security message/,
    ],
    ['a digested receipt', { digested: true, digest: { line: 'x' } }, digest, /digested: A transactional message/],
    [
      'digested with no digest',
      { category: 'social', digested: true, digest: { line: 'x' } },
      {},
      /spec has no digest/,
    ],
    [
      'immediate low-urgency email',
      { category: 'social', email },
      { categories: { social: { lowUrgency: true } } },
      /low-urgency/,
    ],
    [
      'a variable in a branch never taken',
      { sms: { text: 'a{% if false %}{{ oops }}{% endif %}' } },
      {},
      /"oops" is not in/,
    ],
    [
      'a variable in a partial',
      { sms: { text: "a{% render 'p' %}" } },
      { partials: { p: '{{ oops }}' } },
      /"oops" is not in/,
    ],
    ['a property that a user lacks', { sms: { text: 'a{{ user.nmae }}' } }, {}, /Did you mean "name"/],
    [
      'a secret in a push',
      { data: secret, push: { title: 'a', body: '{% if false %}{{ code }}{% endif %}' } },
      {},
      /push.body: "code" is secret/,
    ],
    [
      'a secret in the inbox, by a partial',
      { data: secret, in_app: { title: "a{% render 'p' %}" } },
      { partials: { p: '{{ code }}' } },
      /in_app.title: "code" is secret/,
    ],
    [
      'a string as a link',
      { data: { to: 'string' }, email: { subject: 'a', html: '<a href="{{ to }}">a</a>' } },
      {},
      /"to" starts a link.*'url'/,
    ],
    ['unescaped output', { data: secret, email: { subject: 'a', html: '{{ code | raw }}' } }, {}, /filter: raw/],
    [
      'the echo tag',
      { data: secret, email: { subject: 'a', html: '{% echo code %}' } },
      {},
      /echo %} is not available/,
    ],
    ['broken Liquid', { sms: { text: '{% if true %}' } }, {}, /sms.text: Fix the Liquid: .*not closed/],
    [
      'a missing partial',
      { sms: { text: "{% render 'fotter' %}" } },
      { partials: { footer: 'x' } },
      /Did you mean "footer"/,
    ],
    ['a partial named by data', { data: secret, sms: { text: '{% include code %}' } }, {}, /in quotes/],
    ['partials in a circle', { sms: { text: "{% render 'p' %}" } }, { partials: { p: "{% render 'p' %}" } }, /circle/],
    [
      'a subject that can be empty',
      { data: { a: 'string?' }, email: { ...email, subject: '{{ a }}' } },
      {},
      /subject comes out empty/,
    ],
    ['a loop with no end in sight', { sms: { text: '{% for i in (1..999999999) %}x{% endfor %}' } }, {}, /limit/],
  ])('refuses %s', (_name, template, settings, message) => {
    expect(problemsOf(() => specWith(template, settings))).toEqual([expect.stringMatching(message)]);
  });

  it('names what a definition lacks', () => {
    expect(() => defineSpec({ templates: {} } as any)).toThrow(/sender: This is missing/);
    expect(() => defineSpec({ sender, templates: { 'a b': {} } } as any)).toThrow(/templates.a b: Use a name/);
  });
});
