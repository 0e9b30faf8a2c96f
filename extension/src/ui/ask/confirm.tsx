import { useHost } from '../context.ts';
import { Button, Field, Form, Quoted, textOf } from '../parts.tsx';
import { QUOTATION } from '../words.ts';
import { type Asking, Box, Leave, PanelOnly, usePanelOnly, useTargetMark } from './box.tsx';

/** Splits a paragraph at the full stops that are outside quotations. */
function sentences(text: string): string[] {
  const parts = text.split(QUOTATION).map((part, index) => (index % 2 ? part : part.replaceAll('. ', '.\n')));
  return parts.join('').split('\n');
}

function Stakes({ text = '' }: { text?: string }) {
  return (
    <div class="stack snug">
      {sentences(text).map((sentence, index) => (
        <p key={sentence} class={index ? 'soft' : undefined}>
          <Quoted text={sentence} />
        </p>
      ))}
    </div>
  );
}

/** A script is shown whole and to the letter, with the characters that hide or reorder text spelt out. */
function Script({ text = '' }: { text?: string }) {
  const at = text.indexOf(': ') + 1;
  const spell = (hidden: string) => `⟨U+${hidden.codePointAt(0)?.toString(16).toUpperCase()}⟩`;
  return (
    <div class="stack snug">
      <p>{text.slice(0, at)}</p>
      <pre class="script">{text.slice(at + 1).replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, spell)}</pre>
      <p class="soft">It can do whatever you can on that site.</p>
    </div>
  );
}

export function Confirmation(asking: Asking) {
  const { task, pending, action } = asking;
  const { service } = useHost();
  const panelOnly = usePanelOnly();
  useTargetMark(asking);
  const answer = (words: { decline?: boolean; promptText?: string }) =>
    action.run(() => service.call('confirm', { id: task.id, token: pending.token ?? '', ...words }));
  return (
    <Box title="Confirm this action?">
      <Form class="stack" onSubmit={(fields) => answer({ promptText: textOf(fields, 'answer') })}>
        {pending.label === 'script' ? <Script text={pending.action} /> : <Stakes text={pending.action} />}
        {panelOnly && <PanelOnly />}
        {pending.label === 'prompt' && !panelOnly && (
          <Field label="Your answer">
            <input name="answer" />
          </Field>
        )}
        <Leave>
          {(held) => (
            <>
              {!panelOnly && (
                <Button look="primary" held={held}>
                  Confirm
                </Button>
              )}
              <Button onClick={() => answer({ decline: true })}>Decline</Button>
            </>
          )}
        </Leave>
      </Form>
    </Box>
  );
}
