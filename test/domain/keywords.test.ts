import { describe, expect, it } from 'vitest';
import { keywordOf } from '../../lib/domain/keywords.js';

describe('keywordOf', () => {
  it.each([
    ...['STOP', ' stop. ', 'Stop. Thank you', '"STOP"', 'ＳＴＯＰ', 'stop 🛑', 'STOP STOP', 'stop all', 'STOPALL'],
    ...['UNSUBSCRIBE', 'cancel', 'quit', 'end', 'revoke', 'opt out', 'OPT-OUT', 'optout', 'Arrêt', 'REMOVE', 'TD'],
    ...['please stop', 'Stop texting me', 'Wrong number, stop', 'Remove me from your list', 'STOP\nSent from my car'],
    ...['I want to opt out', 'START. No, stop'],
  ])('takes %j as an opt-out', (text) => expect(keywordOf(text)).toBe('stop'));

  it.each(['START', ' start! ', 'Unstop', 'start please'])('takes %j as START', (text) => {
    expect(keywordOf(text)).toBe('start');
  });

  it.each(['HELP', 'help?', 'Info', 'AIDE'])('takes %j as HELP', (text) => expect(keywordOf(text)).toBe('help'));

  it.each([
    ...['see you at the bus stop', "don't stop", 'Stop by the office later', 'cancel my order', 'end of the day works'],
    ...[
      'non-stop',
      'stopped',
      'When does it start?',
      'Start, or maybe not',
      'yes',
      'thanks for the help',
      'thanks',
      '',
    ],
  ])('finds no keyword in %j', (text) => expect(keywordOf(text)).toBeUndefined());
});
