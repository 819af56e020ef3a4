// The process that `startBelfry` forks. Its argument is the runtime's options as JSON.
import { startInOwnProcess } from '../local/own-process.js';

process.on('disconnect', () => process.exit());
if (!process.connected) process.exit();

startInOwnProcess(JSON.parse(String(process.argv[2]))).then(
  ({ url }) => process.send?.({ url }),
  (error) => process.send?.({ error: error.message }),
);
