import { describe, expect, it } from 'vitest';
import { normalizeCountry, normalizePhone } from '../../lib/domain/phone.js';

describe('normalizePhone', () => {
  it.each([
    ['+1 (415) 555-2671', undefined],
    ['tel:+1-415-555-2671', undefined],
    ['(+1) 415–555–2671', undefined],
    ["'+14155552671", undefined],
    ['001 415 555 2671', undefined],
    ['＋１ ４１５ ５５５ ２６７１', undefined],
    ['+١٤١٥٥٥٥٢٦٧١', undefined],
    ['\u202a+1\u00a0415\u2011555\u20112671\u202c', undefined],
    ['415.555.2671', 'US'],
    ['1-415-555-2671', ' us '],
    ['415 555 2671', 'CA'],
    ['+14155552671', 'DE'],
    ['001 415 555 2671', 'JP'],
    ['0011 1 415 555 2671', 'AU'],
  ])('reads %j with country %s', (input, country) => {
    expect(normalizePhone(input, country, 'phone')).toEqual({ number: '+14155552671', country: 'US' });
  });

  it.each([
    ['+44 (0)20 7946 0018', undefined, '+442079460018', 'GB'],
    ['0151/23456789', 'DE', '+4915123456789', 'DE'],
    ['+1 613 555 0123', undefined, '+16135550123', 'CA'],
    ['+1 876 555 0123', 'US', '+18765550123', 'JM'],
    ['+1 555 555 0100', undefined, '+15555550100', 'US'],
    ['+44 7700 900123', undefined, '+447700900123', 'GB'],
  ])('gives %s its own country, or the main one of its calling code', (input, home, number, country) => {
    expect(normalizePhone(input, home, 'phone')).toEqual({ number, country });
  });

  it.each([
    ['415.555.2671', /national number and no country/],
    ['1.41556E+10', /spreadsheet/],
    ['1,41556e+10', /spreadsheet/],
    ['+1 415 555 2671 ext. 12', /extension/],
    ['+1 415 555', /too few/],
    ['+1 415 555 2671 999', /too many/],
    ['+999 555 2671', /country code/],
    ['+14155552671, +14155552672', /one phone number/],
    ['+1 800 FLOWERS', /in digits/],
    ['', /in digits/],
    ['1'.repeat(200), /too long/],
  ])('refuses %j and names the cause', (input, cause) => {
    expect(() => normalizePhone(input, undefined, 'to.phone')).toThrow(
      expect.objectContaining({ status: 422, field: 'to.phone', message: expect.stringMatching(cause) }),
    );
  });
});

describe('normalizeCountry', () => {
  it('takes any case, and UK for GB', () => {
    expect([' de ', 'uk'].map((code) => normalizeCountry(code, 'country'))).toEqual(['DE', 'GB']);
  });

  it.each(['USA', 'Germany', 'XX', ''])('refuses %j', (code) => {
    expect(() => normalizeCountry(code, 'country')).toThrow(/country must be a two-letter/);
  });
});
