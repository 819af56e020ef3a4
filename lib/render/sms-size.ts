export interface SmsSize {
  encoding: 'GSM-7' | 'UCS-2';
  /** In the encoding's own units. */
  length: number;
  parts: number;
  /** The characters that forced UCS-2. */
  outsideGsm: string[];
}

// The default alphabet of 3GPP TS 23.038, and its extension table, whose characters take two units.
const GSM_BASIC = /[A-Za-z0-9 \n\r@£$¥èéùìòÇØøÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ!"#¤%&'()*+,\-./:;<=>?¡ÄÖÑÜ§¿äöñüà]/;
const GSM_EXTENDED = /[\f^{}\\[~\]|€]/;

const UNITS_PER_PART = { 'GSM-7': { alone: 160, split: 153 }, 'UCS-2': { alone: 70, split: 67 } };

/** A character of two units is never split between parts. */
function countParts(widths: number[], capacity: number): number {
  let parts = 1;
  let used = 0;
  for (const width of widths) {
    if (used + width > capacity) [parts, used] = [parts + 1, 0];
    used += width;
  }
  return parts;
}

export function smsSize(text: string): SmsSize {
  const characters = [...text];
  const outsideGsm = [...new Set(characters)].filter((one) => !GSM_BASIC.test(one) && !GSM_EXTENDED.test(one));
  const encoding = outsideGsm.length > 0 ? 'UCS-2' : 'GSM-7';
  const widths = characters.map((one) => (encoding === 'GSM-7' && GSM_EXTENDED.test(one) ? 2 : one.length));
  const length = widths.reduce((sum, width) => sum + width, 0);
  const { alone, split } = UNITS_PER_PART[encoding];
  return { encoding, length, parts: length <= alone ? 1 : countParts(widths, split), outsideGsm };
}
