import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import spec from '../../belfry.spec.js';
import { render, renderDigestLine } from '../../lib/render/index.js';
import { sender, specWith } from '../spec/support.js';

const example = (name: string) => spec.templates[name]!.versions[0]!;
const versionOf = (template: object) => specWith(template).templates.t!.versions[0]!;
const input = (data = {}, user = {}, rest = {}) => ({ data, user: { time_zone: 'UTC', ...user }, sender, ...rest });
const receipt = (data: object) =>
  render('email', example('order_receipt'), input({ order_id: '1', total: '$5', ...data }));

describe('data', () => {
  it.each([`Tom & Jerry's <b>`, '{{ secret }} {% if %}', '&amp; $& $1'])('%s arrives as typed', (typed) => {
    const email = render('email', example('product_news'), input({ headline: typed }));
    expect(email.subject).toBe(typed);
    expect(email.text).toContain(typed);
    expect(render('push', example('product_news'), input({ headline: typed })).title).toBe(typed);
    expect(render('sms', example('flash_sale'), input({ offer: typed })).text).toContain(typed);
    expect(render('in_app', example('comment'), input({ content: typed }, {}, { actor: 'A' })).body).toBe(typed);
  });

  it('is escaped once in HTML, through layouts, partials and filters', () => {
    expect(receipt({ note: `Tom & Jerry's <b>"` }).html).toContain('Tom &amp; Jerry&#39;s &lt;b&gt;&quot;');
    const html = '{{ a | escape }}|{{ a | escape | newline_to_br }}';
    const version = versionOf({ data: { a: 'string' }, email: { subject: 's', html } });
    expect(render('email', version, input({ a: '<\n&' })).html).toBe('&lt;\n&amp;|&lt;<br>&amp;');
  });

  it('survives into the text part and adds no markup, whatever it is', () => {
    const unit = fc.constantFrom(...'a <>&"\'\n\t\r{}%;#汉😀\u200b\u00a0', '&lt;', '</p>', '<!--');
    const tags = (note: string) => receipt({ note }).html.split('<').length;
    const property = fc.property(fc.string({ unit, minLength: 1, maxLength: 200, size: 'max' }), (note) => {
      expect(receipt({ note }).text).toContain(note);
      expect(tags(note)).toBe(tags('a'));
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it.each(['\r\n', '\n', '\u2028', '\u0085'])('cannot break a subject or title with %j', (lineBreak) => {
    const data = input({ headline: `Hi${lineBreak}Bcc: a@b.example` });
    expect(render('email', example('product_news'), data).subject).toBe('Hi Bcc: a@b.example');
    expect(render('push', example('product_news'), data).title).toBe('Hi Bcc: a@b.example');
  });

  it('of any shape can be a detail, which shows only when it is text', () => {
    const body = (detail: unknown) => render('push', example('risk_alert'), input({ detail })).body;
    expect(body('From Lisbon')).toBe('From Lisbon');
    expect(body({ toString: 1, ip: [1] })).toBe(body(undefined));
    const version = versionOf({ data: { a: 'json' }, sms: { text: '{{ a }}' } });
    expect(render('sms', version, input({ a: { valueOf: 1 } })).text).toBe('{"valueOf":1}');
  });

  it('that is secret never reaches a push, even in a version that was not checked', () => {
    const locales = { en: { push: { title: 'a', body: '{{ code }}' } } };
    const version = { ...example('login_code'), hash: 'unchecked', locales };
    expect(render('push', version, input({ code: '123456' })).body).toBe('');
  });

  it('cannot make the output grow without bound', () => {
    const text = 'x{% for i in (1..n) %}{{ a }}{% endfor %}';
    const version = versionOf({ data: { n: 'number', a: 'string' }, sms: { text } });
    expect(() => render('sms', version, input({ n: 1e9, a: 'a' }))).toThrow(/limit/);
    expect(() => render('sms', version, input({ n: 50, a: 'a'.repeat(100_000) }))).toThrow(/output is over/);
  });
});

describe('email', () => {
  it('keeps links whole and headings as written in the text part', () => {
    const reset_url = `https://a.example/reset?a=1&copy=2&t=${'x'.repeat(200)}`;
    const { text } = render('email', example('password_reset'), input({ reset_url }));
    expect(text).toContain(`Choose a new password ${reset_url}\n`);
    expect(text).toMatch(/^Acme\n\nReset your password\n/);
  });

  it('makes HTML from text', () => {
    const version = versionOf({ data: { a: 'string' }, email: { subject: 's', text: '1 < 2 {{ a }}' } });
    expect(render('email', version, input({ a: '<b>' })).html).toContain('1 &lt; 2 &lt;b&gt;');
  });

  it.each([
    ['its own footer', example('product_news')],
    ['no footer', versionOf({ email: { subject: 's', html: '<body>Hi</body>', text: 'Hi' } })],
  ])('with %s shows the unsubscribe link and the address once in each part', (_name, version) => {
    const unsubscribeUrl = 'https://a.example/u/abc';
    const { html, text } = render('email', version, input({ headline: 'h' }, {}, { unsubscribeUrl }));
    for (const part of [html.split('</body>')[0]!, text]) {
      expect(part.split(unsubscribeUrl)).toHaveLength(2);
      expect(part.split(sender.postalAddress)).toHaveLength(2);
    }
  });
});

describe('locales', () => {
  it.each([
    ['zh-Hant-TW', '密碼重設要求'],
    ['ZH_hant_tw', '密碼重設要求'],
    ['zh_TW.UTF-8', '密碼重設要求'],
    ['zh-CN', '密码重置请求'],
    ['fr', 'Password reset requested'],
    ['not a locale', 'Password reset requested'],
  ])('%s finds its text', (locale, title) => {
    expect(render('push', example('password_reset'), input({}, { locale })).title).toBe(title);
  });

  it('fall back to the language, body by body', () => {
    const version = versionOf({
      sms: { text: 'en' },
      locales: { zh: { sms: { text: 'zh' } }, zh_hant: { push: { title: 't' } } },
    });
    expect(render('sms', version, input({}, { locale: 'zh-Hant-TW' })).text).toBe('zh');
  });

  it('choose plurals by the language of the text', () => {
    const version = versionOf({
      data: { n: 'number' },
      sms: { text: "{{ n | plural: one: '# file', other: '# files' }}" },
      locales: { pl: { sms: { text: "{{ n | plural: one: '# plik', few: '# pliki', other: '# plików' }}" } } },
    });
    const text = (n: number, locale: string) => render('sms', version, input({ n }, { locale })).text;
    expect([text(1, 'en'), text(1200, 'en'), text(0, 'fr')]).toEqual(['1 file', '1,200 files', '0 files']);
    expect([text(22, 'pl'), text(5, 'pl')]).toEqual(['22 pliki', '5 plików']);
  });

  it("write dates in the user's locale and zone", () => {
    const version = versionOf({ data: { at: 'datetime' }, sms: { text: '{{ at | date }} {{ at | time }}' } });
    const text = (user: object) => render('sms', version, input({ at: '2027-01-05T23:30:00Z' }, user)).text;
    expect(text({ locale: 'zh', time_zone: 'Asia/Shanghai' })).toMatch(/^2027年1月6日 0?7:30$/);
    expect(text({ time_zone: 'America/New_York' })).toMatch(/^January 5, 2027 6:30\sPM$/);
  });
});

it.each([
  [['Ada'], 1, 'en', 'Ada liked your article'],
  [['Ada', 'Alan'], 2, 'en', 'Ada and Alan liked your article'],
  [['Ada\n<b>', 'Alan'], 12, 'en', 'Ada <b> and 11 others liked your article'],
  [['Ada', 'Alan'], 12, 'zh', 'Ada和其他 11 人赞了你的文章'],
])('a digest line groups %j of %i', (actors, actorCount, locale, line) => {
  expect(renderDigestLine(example('like'), input({}, { locale }), { actors, actorCount, count: actorCount })).toBe(
    line,
  );
});
