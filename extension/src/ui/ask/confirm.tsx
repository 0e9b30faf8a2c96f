import { useHost } from '../context.ts';
import { Button, Field, Form, QUOTATION, Quoted, textOf } from '../parts.tsx';
import { type Asking, Box, Leave, PanelOnly, usePanelOnly, useTargetMark } from './box.tsx';

/** Splits a paragraph at the full stops that are outside quotations. */
function sentences(text: string): string[] {
  const parts = text.split(QUOTATION).map((part, index) => (index % 2 ? part : part.replaceAll('. ', '.\n')));
  return parts.join('').split('\n');
}

export function Confirmation(asking: Asking) {
  const { task, pending, action } = asking;
  const { service } = useHost();
  const panelOnly = usePanelOnly();
  useTargetMark(asking);
  const [deed = '', ...details] = sentences(pending.action ?? '');
  const answer = (words: { decline?: boolean; promptText?: string }) =>
    action.run(() => service.call('confirm', { id: task.id, token: pending.token ?? '', ...words }));
  return (
    <Box title="Go ahead? This may not be undoable">
      <Form class="stack" onSubmit={(fields) => answer({ promptText: textOf(fields, 'answer') })}>
        <div class="stack tight">
          <p>
            <Quoted text={deed} />
          </p>
          {details.map((detail) => (
            <p key={detail} class="soft">
              <Quoted text={detail} />
            </p>
          ))}
        </div>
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
