import { openShadowRoot, type ShadowRootOf, words } from '../dom.ts';
import { spell } from '../strings.ts';
import { nameOf, placeholderOf } from './names.ts';
import { isEditor, isNativeField } from './roles.ts';

export type Privacy = 'password' | 'code' | 'card';

const NO_TEXT = words('button submit reset image file checkbox radio range color');
const FEWEST_CODE_BOXES = 4;

const BY_AUTOCOMPLETE: readonly (readonly [Privacy, RegExp])[] = [
  // Not new-password, which pages put on any field to keep autofill away.
  ['password', /\bcurrent-password\b/],
  ['code', /\bone-time-code\b/],
  ['card', /\bcc-(number|csc|exp)/],
];

const BY_WORDS: readonly (readonly [Privacy, RegExp])[] = [
  ['card', /\b(cvv|cvc|csc|cvn|ccv)\d?\b|\b(card|cc) ?(number|num|no|nr|code|verification|security|exp\w*)\b/],
  [
    'card',
    /\b(credit|debit) ?card$|\bmm yy(yy)?$(?<!dd mm yy(yy)?)|kartennummer|numéro de carte|número de (la )?tarjeta|卡号|カード番号/,
  ],
  ['code', /\b(otp|totp|2fa|mfa|two factor|authenticator)\b|\bone ?time (code|pass\w*|pin)\b/],
  ['code', /\b(verification|security|authentication|auth|sms|login|sign in|recovery|backup|digit) ?code\b/],
  ['code', /bestätigungscode|code de vérification|código de verificaci|验证码|認証コード/],
  ['password', /\bpass ?(word|wd|phrase|code)\d?\b(?! (hint|length))|\b(pwd|pw)\d?\b|\bpin\b(?! ?code)|^pass$/],
  [
    'password',
    /passwort|kennwort|mot de passe|contraseña|\bsenha\b|wachtwoord|hasło|пароль|密码|密碼|パスワード|비밀번호/,
  ],
];

// A field stays a password after the page reveals it.
const passwords = new WeakSet<Element>();

/** Notes what changes to the page say about passwords: a field whose type was changed, or that was swapped for another. */
export function notePasswords(records: readonly MutationRecord[]): void {
  const emptied = new Set<Node>();
  for (const record of records) {
    if (record.attributeName === 'type' && record.oldValue?.toLowerCase() === 'password') {
      passwords.add(record.target as Element);
    }
    for (const node of record.removedNodes) {
      if (node instanceof HTMLInputElement && (node.type === 'password' || passwords.has(node)))
        emptied.add(record.target);
    }
  }
  for (const record of records) {
    if (!emptied.has(record.target)) continue;
    const added = [...record.addedNodes].filter((node) => node instanceof HTMLInputElement);
    if (added.length === 1 && added[0]?.type === 'text') passwords.add(added[0]);
  }
}

/** Says why a field's value must not be read, given what the field is called. */
export function privacyOf(element: Element, name: string): Privacy | undefined {
  const input = element instanceof HTMLInputElement ? element : undefined;
  if (input && NO_TEXT.has(input.type)) return undefined;
  const masked =
    input?.type === 'password' || getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none';
  if (masked) passwords.add(element);
  const autocomplete = element.getAttribute('autocomplete')?.toLowerCase() ?? '';
  const stated = BY_AUTOCOMPLETE.find(([, pattern]) => pattern.test(autocomplete));
  if (stated) return stated[0];
  const markup = [name, placeholderOf(element), element.getAttribute('name'), element.getAttribute('id')];
  const clues = markup.flatMap((clue) => (clue ? spell(clue) : []));
  const worded = BY_WORDS.find(([, pattern]) => clues.some((clue) => pattern.test(clue)))?.[0];
  if (passwords.has(element)) return worded ?? 'password';
  // A choice among listed options is no secret, but for a card's expiry date.
  if (element instanceof HTMLSelectElement) return worded === 'card' ? worded : undefined;
  if (worded && input?.type !== 'email') return worded;
  if (input && isCodeBox(input)) return 'code';
  return input && isCardNumber(input.value) ? 'card' : undefined;
}

/** Says whether an element is a password, one-time code or card field. */
export function isPrivateField(element: Element, shadowRootOf: ShadowRootOf = openShadowRoot): boolean {
  return (
    (isNativeField(element) || isEditor(element)) && privacyOf(element, nameOf(element, shadowRootOf)) !== undefined
  );
}

/** Finds one of a row of boxes that each take one character of a code. */
function isCodeBox(input: HTMLInputElement): boolean {
  if (input.maxLength !== 1) return false;
  const row = input.parentElement?.childElementCount === 1 ? input.parentElement.parentElement : input.parentElement;
  const boxes = row?.querySelectorAll('input[maxlength="1"]').length ?? 0;
  return boxes >= FEWEST_CODE_BOXES && row?.localName !== 'tr';
}

/** Tests for the prefix, length and Luhn check digit of a payment card. */
function isCardNumber(value: string): boolean {
  const digits = value.replace(/[ -]/g, '');
  if (!/^(3[47]\d{13}|[2456]\d{15})$/.test(digits)) return false;
  const doubled = (digit: number) => (digit < 5 ? digit * 2 : digit * 2 - 9);
  const sum = [...digits].reverse().reduce((total, digit, i) => total + (i % 2 ? doubled(+digit) : +digit), 0);
  return sum % 10 === 0;
}
