// Pins the public surface as it is now: npx tsx test/compatibility/pin.ts
import { writeFileSync } from 'node:fs';
import { PIN_FILE, publicSurface } from './surface.js';

writeFileSync(PIN_FILE, `${publicSurface().join('\n')}\n`);
