// Builds a page at random and changes it at random, from the seed in the address.
let state = Number(new URLSearchParams(location.search).get('seed'));
const random = (n) => {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return (state >>> 8) % n;
};
const pick = (list) => list[random(list.length)];
const word = () => pick(['pear', 'fig', 'plum', 'lime', 'date', 'kiwi']) + random(4);
const id = () => `i${random(40)}`;
const stage = document.getElementById('stage');

const CLASSES = 'gone clear faint away shut white dark tiny point hides-next hides-bold peek row pane frame'.split(' ');
const PIECES = [
  () => word(),
  () => `<p>${word()} <b>${word()}</b><span id="${id()}"> ${word()}</span></p>`,
  () => `<div class="${pick(CLASSES)}">${pieces(2)}</div>`,
  () => `<div>${pieces(2)}</div>`,
  () => `<section aria-labelledby="${id()}"><h2>${word()}</h2>${pieces(2)}</section>`,
  () => `<button>${word()}</button>`,
  () => `<a href="#${id()}"><b>${word()}</b></a>`,
  () => `<input id="${id()}" aria-describedby="${id()}">`,
  () => `<label for="${id()}">${word()}</label>`,
  () => `<label><input type="checkbox" class="${pick(CLASSES)}"> ${word()}</label>`,
  () => `<input type="checkbox" id="${id()}"><p class="ticked">${word()}</p>`,
  () => `<select><option>${word()}<option>${word()}</select>`,
  () => `<ul>${`<li>${word()}<li>${word()}<button>Edit</button>`.repeat(6)}</ul>`,
  () => `<table><tr><th>${word()}<th>${word()}<tr><td>${word()}<td><input></table>`,
  () => `<details><summary>${word()}</summary>${pieces(1)}</details>`,
  () => `<x-box>${word()}<i slot="side">${word()}</i></x-box>`,
  () => `<div class="peek"><span>${word()}</span><b>${word()}</b></div>`,
];
const pieces = (count) => Array.from({ length: count }, () => pick(PIECES)()).join('');

const roots = [];
const all = (selector) =>
  [stage, ...roots].flatMap((root) => [...root.querySelectorAll(selector)]).filter((it) => it.isConnected);
const any = (selector = '*') => pick(all(selector).concat(document.createElement('input')));
const holder = () => any('div, section, li, td, x-box');
const sheet = document.styleSheets[0];

const CHANGES = [
  () => holder().insertAdjacentHTML(pick(['afterbegin', 'beforeend']), pieces(2)),
  () => any().remove(),
  () => {
    const [moved, target] = [any(), holder()];
    if (!moved.contains(target) && moved.getRootNode() === target.getRootNode()) target.prepend(moved);
  },
  () => any().classList.toggle(pick(CLASSES)),
  () => any('[class]').removeAttribute('class'),
  () => stage.classList.toggle('hides-bold'),
  () => any().toggleAttribute(pick(['hidden', 'disabled', 'inert', 'open', 'onclick'])),
  () => any().setAttribute(pick(['id', 'for', 'aria-labelledby', 'aria-label']), id()),
  () => any('i').setAttribute('slot', pick(['side', ''])),
  () => any('b, span, label, th, button, option').replaceChildren(word()),
  () => any('p, li, label').firstChild?.appendData?.(word()),
  () => Object.assign(any('input'), { value: word() }),
  () => any('input[type=checkbox]').click(),
  () => Object.assign(any('select'), { selectedIndex: random(2) }),
  () => any('input, a').focus({ preventScroll: true }),
  () => any('.pane').scrollTo(0, random(80)),
  () => any('div, span, li').addEventListener('click', () => {}),
  () => sheet.insertRule(`#${id()} { ${pick(['display: none', 'color: white', 'cursor: pointer'])} }`),
  () => any().animate(pick([{ opacity: 0 }, { translate: '-9999px' }]), { duration: 0, fill: 'forwards' }),
  () => {
    const host = any('x-box');
    if (host.localName !== 'x-box' || roots.some((root) => root.host === host)) return;
    roots.push(host.attachShadow({ mode: pick(['open', 'closed']) }));
    roots.at(-1).innerHTML = `<div><slot name="side"></slot></div>${pieces(1)}<slot></slot>`;
  },
];

stage.innerHTML = pieces(70);
document.getElementById('change').onclick = () => {
  for (let count = 1 + random(3); count > 0; count--) pick(CHANGES)();
};
