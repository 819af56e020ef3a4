import { html, nothing, type TemplateResult } from 'lit-html';
import { storedKey } from './api.js';
import { refresh } from './navigation.js';
import { session } from './session.js';
import { onSubmit } from './ui/forms.js';
import { icon } from './ui/icons.js';

function enter({ key = '' }: Record<string, string>): void {
  storedKey.set(key.trim().replace(/^bearer\s+/i, ''));
  refresh();
}

export const signIn = (problem?: string): TemplateResult => html`
  <main class="sign-in">
    <form class="card" @submit=${onSubmit(enter)}>
      <h1 class="brand">${icon('bell')}Belfry</h1>
      <p class="muted">Sign in with a <code>read</code> or <code>manage</code> key. It stays in this tab.</p>
      <label>API key
        <input name="key" type="password" required autocomplete="off" pattern="\\s*([Bb]earer )?[!-~]+\\s*"
          title="A key has only letters, digits and punctuation.">
      </label>
      ${problem ? html`<p class="callout bad" role="alert">${problem}</p>` : nothing}
      <button class="primary">Sign in</button>
      ${session.clock ? html`<p class="muted">This is the local runtime. Its key is <code>belfry_local</code>.</p>` : nothing}
    </form>
  </main>`;
