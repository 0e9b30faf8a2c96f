import type { Form } from '../../../schemas/types.gen.ts';

/** Says where a form sends its fields, which the button that submits it can override. */
export function formOf(form: HTMLFormElement, button?: Element): Form {
  // A field named "action" or "method" hides the form's own property.
  const stated = (name: string) => button?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const method = stated('method')?.toLowerCase();
  return {
    method: method === 'post' || method === 'dialog' ? method : 'get',
    action: URL.parse(stated('action') || document.URL, document.baseURI)?.href ?? '',
  };
}
