#!/usr/bin/env node
import { main } from '../lib/cli/program.js';

await main(process.argv.slice(2));
