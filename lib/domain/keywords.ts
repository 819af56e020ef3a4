const wordSet = (words: string): Set<string> => new Set(words.split(' '));

// The FCC's list, and those of AWS and Twilio.
const STOP_WORDS = wordSet('stop stopall quit end revoke optout cancel unsubscribe remove arret arrete td');
const START_WORDS = wordSet('start unstop');
const HELP_WORDS = wordSet('help info aide');

const COURTESIES = wordSet('please pls plz thanks thank you thx now ok hi');
// What may stand beside a stop word without changing its sense, as in "stop sending me these texts".
const STOP_PADDING = wordSet(
  'i we want would like to just me us my it this these those the your all of from and any more again immediately ' +
    'send sending text texts texting message messages messaging sms contacting spam spamming ' +
    'notifications alerts list number phone subscription consent',
);

/**
 * What an inbound SMS asks for. An opt-out counts in any clause that says nothing else, so "Stop. Thank you" is one
 * and "see you at the bus stop" is not. START lifts a block, so it has to be the whole message; so has HELP.
 */
export function keywordOf(text: string): 'stop' | 'start' | 'help' | undefined {
  const clauses = text
    .normalize('NFKD')
    .replace(/[\p{M}\p{Cf}]/gu, '')
    .toLowerCase()
    .replace(/\bopt[\s\p{Pd}_]*out\b/gu, 'optout')
    .split(/[.,;:!?\r\n]|\s\p{Pd}\s/u)
    .map((clause) => (clause.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !COURTESIES.has(word)));

  if (clauses.some(asksToStop)) return 'stop';
  const words = clauses.flat();
  if (words.length === 0) return undefined;
  if (words.every((word) => START_WORDS.has(word))) return 'start';
  return words.every((word) => HELP_WORDS.has(word)) ? 'help' : undefined;
}

function asksToStop(words: string[]): boolean {
  const meaningful = words.filter((word) => !STOP_PADDING.has(word));
  return meaningful.length > 0 && meaningful.every((word) => STOP_WORDS.has(word));
}
