import type { ComponentChildren } from 'preact';

/** A titled card on a task's page. */
export const Part = (props: { title: string; tools?: ComponentChildren; children: ComponentChildren }) => (
  <section class="card padded stack">
    <div class="buttons">
      <h3>{props.title}</h3>
      <span class="spacer" />
      {props.tools}
    </div>
    {props.children}
  </section>
);
