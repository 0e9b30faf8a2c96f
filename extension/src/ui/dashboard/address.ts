// The dashboard keeps its place in the address's fragment, which is also how its token arrives.
import { useLayoutEffect, useState } from 'preact/hooks';

export const NEW_TASK = '#new';
export const taskLink = (id: string): string => `#task=${encodeURIComponent(id)}`;

interface Address {
  token: string | null;
  task: string | null;
  creating: boolean;
}

/** Moves a token to the tab's own storage, where a reload finds it and no other tab or later program does. */
function read(): Address {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const token = fragment.get('token');
  if (token) {
    sessionStorage.setItem('token', token);
    history.replaceState(null, '', '/');
  }
  return { token: sessionStorage.getItem('token'), task: fragment.get('task'), creating: location.hash === NEW_TASK };
}

export function useAddress(): Address {
  const [address, setAddress] = useState(read);
  useLayoutEffect(() => addEventListener('hashchange', () => setAddress(read())), []);
  return address;
}
