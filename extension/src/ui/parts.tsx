// The small parts that every view is made of.
import type { ComponentChildren } from 'preact';
import type { TaskLine } from '../../../schemas/types.gen.ts';
import { deedOf, QUOTATION, sentence, stateOf } from './words.ts';

const ICONS = {
  check: 'M3.5 8.5l3 3 6-7',
  cross: 'M4 4l8 8M12 4l-8 8',
  doubt: 'M5.8 6a2.2 2.2 0 1 1 3.4 1.9C8.4 8.4 8 8.8 8 9.6M8 12.4v.1',
  dash: 'M4.5 8h7',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  play: 'M5 3.2l7.5 4.8L5 12.8z',
  plus: 'M8 3v10M3 8h10',
  down: 'M4 6l4 4 4-4',
  back: 'M10 3.5L5.5 8l4.5 4.5',
  tab: 'M6.5 3.5h-3v9h9v-3M9.5 2.5h4v4M13.5 2.5L8 8',
  save: 'M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M3 13.5h10',
};

export type IconName = keyof typeof ICONS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={ICONS[name]} />
  </svg>
);

interface ButtonProps {
  children?: ComponentChildren;
  /** Without it the button submits its form. */
  onClick?(): void;
  look?: 'primary' | 'plain' | 'danger';
  icon?: IconName;
  label?: string;
  /** It ignores clicks but, unlike a disabled button, keeps the focus. */
  held?: boolean;
}

export const Button = ({ children, onClick, look, icon, label, held }: ButtonProps) => (
  <button
    type={onClick ? 'button' : 'submit'}
    class={`button ${look ?? ''}`}
    aria-label={label}
    aria-disabled={held || undefined}
    onClick={(event) => (held ? event.preventDefault() : onClick?.())}
  >
    {icon && <Icon name={icon} />}
    {children}
  </button>
);

interface FormProps {
  children: ComponentChildren;
  class?: string;
  onSubmit(fields: FormData): void;
}

export const Form = ({ onSubmit, ...rest }: FormProps) => (
  <form
    {...rest}
    autocomplete="off"
    onSubmit={(event) => {
      event.preventDefault();
      onSubmit(new FormData(event.currentTarget));
    }}
  />
);

export const textOf = (fields: FormData, name: string): string => String(fields.get(name) ?? '');

export const Field = ({ label, children }: { label: ComponentChildren; children: ComponentChildren }) => (
  // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children
  <label class="field">
    <span>{label}</span>
    {children}
  </label>
);

export const Tick = ({ name, children }: { name: string; children: ComponentChildren }) => (
  <label class="tick">
    <input type="checkbox" name={name} />
    {children}
  </label>
);

export const Problem = ({ error }: { error?: Error }) =>
  error ? (
    <p class="problem" role="alert">
      {sentence(error.message)}
    </p>
  ) : null;

/** Fills a view that has nothing else to show. */
export const Notice = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <section class="notice">
    <h2>{title}</h2>
    {children}
  </section>
);

export const Brand = () => (
  <h1 class="brand">
    <img src="icons/128.png" alt="" width="22" height="22" />
    JEV Browser
  </h1>
);

export function State({ line }: { line: TaskLine }) {
  const { tone, text } = stateOf(line);
  return <span class={`state ${tone}`}>{text}</span>;
}

/** Other escapes stay as they are, since they stand for characters that cannot be seen. */
const ESCAPES: Record<string, string> = { '"': '"', '\\': '\\', n: '\n', t: '\t', u00a0: '\u00a0', u202f: '\u202f' };

const unquote = (quotation: string) =>
  quotation.slice(1, -1).replace(/\\(u\w{4}|.)/g, (whole, code) => ESCAPES[code] ?? whole);

/** Sets a page's words apart from JEV's own, and keeps their writing direction from spilling over. */
export const Quoted = ({ text }: { text: string }) => (
  <>
    {text.split(QUOTATION).map((part, index) =>
      index % 2 ? (
        <q key={part}>
          <bdi>{unquote(part)}</bdi>
        </q>
      ) : (
        part
      ),
    )}
  </>
);

export const Deed = ({ label }: { label: string }) => <Quoted text={deedOf(label)} />;
