import { styleText } from 'node:util';
import { SCENARIOS } from '../lib/demo/scenarios.js';
import { Scene } from '../lib/demo/scene.js';
import { startInOwnProcess } from '../lib/local/own-process.js';

console.log('Synthesizing the stack and running its real handlers, with fake providers and a clock that we move.');
const belfry = await startInOwnProcess({ clock: '2027-01-05T15:00:00Z' });

let failures = 0;
for (const [index, [title, play]] of Object.entries(SCENARIOS).entries()) {
  const scene = new Scene(belfry, index + 1, (await belfry.now()).getTime());
  await play(scene);
  console.log(`\n${styleText('bold', `${index + 1}. ${title}`)}\n${(await scene.timeline()).join('\n')}`);
  for (const { claim, holds, actual } of scene.findings) {
    if (!holds) failures += 1;
    console.log(
      holds
        ? styleText('green', `      ✓  ${claim}`)
        : styleText('red', `      ✗  ${claim}; saw ${JSON.stringify(actual)}`),
    );
  }
}
await belfry.stop();

console.log(
  failures > 0
    ? `\n${failures} of these did not happen.`
    : '\nAll of that happened. `npm start` serves the API and the console.',
);
process.exitCode = failures > 0 ? 1 : 0;
