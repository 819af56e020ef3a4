import { startConsole } from '../console/app.js';

startConsole();
