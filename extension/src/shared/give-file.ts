import type { Upload } from '../../../schemas/types.gen.ts';

/** Chooses the file in a file input. Its source is also sent to pages, so it uses nothing outside itself. */
export function giveFile(this: HTMLInputElement, { name, type, data }: Upload): DataTransfer {
  const text = atob(data ?? '');
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const transfer = new DataTransfer();
  for (const held of (this.multiple && this.files) || []) transfer.items.add(held);
  transfer.items.add(new File([bytes], name, { type }));
  this.files = transfer.files;
  this.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  this.dispatchEvent(new Event('change', { bubbles: true }));
  return transfer;
}
