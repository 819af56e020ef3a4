import { main } from '../lib/cli/program.js';

await main(['smoke', ...process.argv.slice(2)]);
