// Stands in for Lambda's bootstrap: loads one bundle as it is, and invokes it once.
const net = require('node:net');
const tls = require('node:tls');

process.once('message', async ({ port, event, context }) => {
  // Every HTTPS request goes to the test's own server, whichever host it names.
  tls.connect = (_options, onConnect) => {
    const socket = net.connect(port, '127.0.0.1', () => socket.emit('secureConnect'));
    return onConnect ? socket.once('secureConnect', onConnect) : socket;
  };
  const { handler } = require(`${process.env.LAMBDA_TASK_ROOT}/index.js`);
  const result = await handler(event, { ...context, getRemainingTimeInMillis: () => 30_000 });
  process.send({ result, version: process.version }, () => process.exit());
});
