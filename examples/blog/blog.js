import { notify, retract, tokenFor } from './backend.js';

const AUTHOR = 'author';
const ARTICLE = 42;

document.querySelector('belfry-inbox').token = () => tokenFor(AUTHOR);

const form = document.querySelector('form');
const { reader, content } = form.elements;
const status = form.querySelector('[role=status]');
const toggles = form.querySelectorAll('[aria-pressed]');

/** The notification behind each pressed button, so that pressing it again can retract it. */
const pressed = new Map();
const keyOf = (toggle) => `${reader.value} ${toggle.value}`;

function showPressed() {
  for (const toggle of toggles) toggle.ariaPressed = String(pressed.has(keyOf(toggle)));
}

async function send(template, data) {
  const actor = { id: reader.value, name: reader.selectedOptions[0].text };
  const { id, channels } = await notify({ template, to: AUTHOR, actor, data: { article_id: ARTICLE, ...data } });
  const reason = channels.in_app.suppression_reason;
  status.textContent = reason ? `The author was not notified: ${reason}.` : 'The author was notified.';
  return id;
}

async function press(toggle) {
  const key = keyOf(toggle);
  if (pressed.has(key)) {
    await retract(pressed.get(key));
    pressed.delete(key);
    status.textContent = 'Taken back.';
  } else pressed.set(key, await send(toggle.value));
  showPressed();
}

/** One action at a time, so that a double click is a like and an unlike. */
let last = Promise.resolve();
function inTurn(action) {
  last = last.then(action).catch((error) => {
    status.textContent = error.message;
  });
}

reader.addEventListener('change', showPressed);
for (const toggle of toggles) toggle.addEventListener('click', () => inTurn(() => press(toggle)));
form.addEventListener('submit', (event) => {
  event.preventDefault();
  inTurn(async () => {
    if (!content.value) return;
    await send(event.submitter.value, { content: content.value });
    content.value = '';
  });
});
