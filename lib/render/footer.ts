import type { EmailContent, RenderInput } from './content.js';
import { escapeHtml, htmlToText } from './html.js';

const squeeze = (text: string): string => text.replace(/\s+/g, ' ');

/** Whether a reader of `text` sees `wanted`, however its lines are broken. */
export const shows = (text: string, wanted: string): boolean => squeeze(text).includes(squeeze(wanted));

function missingLines(text: string, url: string, address: string | undefined, link: string, place: string): string[] {
  return [...(shows(text, url) ? [] : [link]), ...(!address || shows(text, address) ? [] : [place])];
}

/** Adds the unsubscribe link and the postal address to each part that does not already show them. */
export function withFooter(email: EmailContent, { unsubscribeUrl: url, sender }: RenderInput): EmailContent {
  if (!url) return email;
  const address = sender.postalAddress ?? '';
  const textLines = missingLines(email.text, url, address, `Unsubscribe: ${url}`, address);
  const link = `<a href="${escapeHtml(url)}">Unsubscribe</a>`;
  const htmlLines = missingLines(htmlToText(email.html), url, address, link, escapeHtml(address));
  const footer = htmlLines.map((line) => `<p style="font-size:12px;color:#57606a">${line}</p>`).join('');
  return {
    subject: email.subject,
    text: [email.text, ...textLines].join('\n\n'),
    html: email.html.replace(/(?=<\/body>)|$/i, () => footer),
  };
}
