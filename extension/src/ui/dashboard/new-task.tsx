import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Check, Spec } from '../../../../schemas/types.gen.ts';
import { useHost } from '../context.ts';
import { useAction } from '../hooks.ts';
import { Button, Field, Form, Problem, Tick, textOf } from '../parts.tsx';
import { CHECK_KINDS } from '../words.ts';
import { taskLink } from './address.ts';

const PLACES: Record<string, Spec> = {
  'A private browser': { browser: 'isolated' },
  'A private browser with no window': { browser: 'isolated', headless: true },
};

interface RowsProps {
  noun: string;
  title: string;
  hint: string;
  /** Gives a row's fields, whose names start with the prefix. */
  children(prefix: string): ComponentChildren;
}

function Rows({ noun, title, hint, children }: RowsProps) {
  const [prefixes, setPrefixes] = useState<string[]>([]);
  return (
    <fieldset class="stack tight">
      <legend>
        <strong>{title}</strong> <span class="soft">{hint}</span>
      </legend>
      {prefixes.map((prefix, index) => (
        <fieldset key={prefix} class="form-row" aria-label={`${noun} ${index + 1}`} ref={focusFirstField}>
          <input type="hidden" name={noun} value={prefix} />
          {children(prefix)}
          <Button
            look="plain"
            icon="cross"
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => setPrefixes(prefixes.filter((other) => other !== prefix))}
          />
        </fieldset>
      ))}
      <div class="buttons">
        <Button icon="plus" onClick={() => setPrefixes([...prefixes, crypto.randomUUID()])}>
          Add a {noun}
        </Button>
      </div>
    </fieldset>
  );
}

function focusFirstField(row: HTMLElement | null): void {
  row?.querySelector<HTMLElement>('label > :is(input, select)')?.focus();
}

function CheckFields({ prefix }: { prefix: string }) {
  const [kind, setKind] = useState('');
  return (
    <>
      <Field label="Kind">
        <select name={`${prefix}kind`} onChange={({ currentTarget }) => setKind(currentTarget.value)}>
          {Object.entries(CHECK_KINDS).map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      </Field>
      {(kind === 'field_equals' || kind === 'control_state') && (
        <Field label="Its name">
          <input name={`${prefix}name`} required />
        </Field>
      )}
      <Field label="Expected">
        <input
          name={`${prefix}value`}
          required={kind !== 'field_equals'}
          placeholder={kind === 'control_state' ? 'checked, not disabled, …' : ''}
        />
      </Field>
    </>
  );
}

/** People type an address as they do in the address bar. A server on their own machine seldom speaks HTTPS. */
function withScheme(address: string): string {
  if (!address || /^[a-z][\w+.-]*:\/\//i.test(address)) return address;
  return `${/^(localhost|127(\.\d+){3})([:/]|$)/.test(address) ? 'http' : 'https'}://${address}`;
}

function specOf(fields: FormData): Spec {
  const text = (name: string) => textOf(fields, name);
  return {
    goal: text('goal'),
    url: withScheme(text('url').trim()),
    ...(PLACES[text('place')] ?? { profile: text('place') }),
    minConfidence: Number(text('threshold')),
    values: fields.getAll('value').map((row) => ({
      label: text(`${row}label`),
      text: text(`${row}text`),
      sensitive: fields.has(`${row}sensitive`),
    })),
    checks: fields.getAll('check').map((row) => ({
      kind: text(`${row}kind`) as Check['kind'],
      name: text(`${row}name`),
      value: text(`${row}value`),
    })),
  };
}

export function NewTask() {
  const { service, status } = useHost();
  const action = useAction();
  const start = (fields: FormData) =>
    action.run(async () => {
      const { id } = await service.call('run', { spec: specOf(fields), newTask: true });
      location.hash = taskLink(id);
    });
  return (
    <>
      <h2 class="title">New task</h2>
      <Form class="card padded stack loose" onSubmit={start}>
        <Field label="Goal">
          <textarea name="goal" rows={3} required placeholder="Search for trail shoes and open the first result" />
        </Field>
        <div class="form-row">
          <Field label="Start address">
            <input name="url" inputMode="url" spellcheck={false} placeholder="Or pick a tab in the side panel" />
          </Field>
          <Field label="Browser">
            <select name="place">
              {status.extension.profiles.map(({ name }) => (
                <option key={name} value={name}>
                  Your {name}
                </option>
              ))}
              {Object.keys(PLACES).map((place) => (
                <option key={place}>{place}</option>
              ))}
            </select>
          </Field>
        </div>
        <Rows noun="value" title="Values" hint="The exact texts that JEV may type.">
          {(prefix) => (
            <>
              <Field label="Label">
                <input name={`${prefix}label`} required />
              </Field>
              <Field label="Text">
                <input name={`${prefix}text`} />
              </Field>
              <Tick name={`${prefix}sensitive`}>Sensitive</Tick>
            </>
          )}
        </Rows>
        <Rows noun="check" title="Checks" hint="What proves that the goal is met.">
          {(prefix) => <CheckFields prefix={prefix} />}
        </Rows>
        <div class="stack tight">
          <Field label="Confidence threshold">
            <input
              name="threshold"
              type="number"
              min="0"
              max="1"
              step="any"
              required
              defaultValue={status.defaults.minConfidence}
            />
          </Field>
          <p class="soft">From 0 to 1. When JEV is less sure than this, it asks before it acts.</p>
        </div>
        <Problem error={action.error} />
        <div class="buttons">
          <Button look="primary" icon="play">
            Start task
          </Button>
        </div>
      </Form>
    </>
  );
}
