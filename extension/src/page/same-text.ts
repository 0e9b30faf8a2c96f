const fold = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\u200b-\u200d\ufeff]/g, '');
const digits = (text: string) => text.replace(/\D/g, '');
const NUMERIC = /^[\d\-()/.,:+]*$/;
const SEPARATORS = /[-()/]/g;
const UNIT = /^(\p{Sc}|\p{L}{3}(?=-?\d))|(\p{Sc}|%|\p{L}{1,4})$/gu;
const POINT = /^-?(0|[1-9]\d{0,2}([,'’]\d{3})+|[1-9]\d*)(\.\d+)?$/;
const COMMA = /^-?(0|[1-9]\d{0,2}(\.\d{3})+|[1-9]\d*)(,\d+)?$/;

/** Gives the numbers that a text can stand for, with a decimal point or a decimal comma. */
function amounts(text: string): number[] {
  return [
    ...(POINT.test(text) ? [Number(text.replace(/[,'’]/g, ''))] : []),
    ...(COMMA.test(text) ? [Number(text.replaceAll('.', '').replace(',', '.'))] : []),
  ];
}

function showsNumber(got: string, want: string): boolean {
  const [shown, [typed]] = [amounts(got.replace(UNIT, '')), amounts(want)];
  if (shown.length && typed !== undefined) return shown.includes(typed);
  if (/\p{L}/u.test(got) || !digits(want)) return false;
  const parts = (text: string) => text.match(/\d+/g)?.map(Number).join();
  const padded = /\d\D+\d/.test(want) && parts(got) === parts(want);
  const withCountryCode =
    got.startsWith('+') && digits(got).endsWith(digits(want)) && digits(got).length - digits(want).length <= 3;
  return digits(got) === digits(want) || padded || withCountryCode;
}

/** Tells whether a field shows the typed text, allowing for a mask's formatting and for nothing lost. */
export function showsText(shown: string, typed: string): boolean {
  const [got, want] = [fold(shown), fold(typed)];
  if (got === want) return true;
  if (!want) return !/[\p{L}\p{N}]/u.test(got.replace(/^\+\d{1,3}/, ''));
  if (NUMERIC.test(want)) return showsNumber(got, want);

  const needed = [...want.replace(SEPARATORS, '')];
  let matched = 0;
  for (const character of got) {
    if (character === needed[matched]) matched++;
    else if (/[\p{L}\p{N}]/u.test(character)) return false;
  }
  return matched === needed.length;
}
