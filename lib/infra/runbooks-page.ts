import { RUNBOOKS, type Runbook } from './runbooks.js';

function html(text: string): string {
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replace(/`([^`]+)`/g, '<code>$1</code>');
}

function section([name, { means, look, run, warning }]: [string, Runbook]): string {
  return `<h2 id="${name.toLowerCase()}">${name}${warning ? ' (pages nobody)' : ''}</h2>
<p>${html(means)}</p>
<ul><li><b>Look at:</b> ${html(look)}</li><li><b>Do:</b> ${html(run)}</li></ul>`;
}

/** The page that alarms link to unless the props name another. */
export function runbooksPage(): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Belfry runbooks</title>
<main>
<h1>Belfry runbooks</h1>
${Object.entries(RUNBOOKS).map(section).join('\n')}
</main>
</html>
`;
}
