// Shows a menu in a frame of its own under each field that gets the focus or input, as password managers do.
let menu;

function show() {
  menu?.remove();
  menu = document.createElement('saved-logins');
  const frame = document.createElement('iframe');
  frame.src = chrome.runtime.getURL('menu.html');
  menu.attachShadow({ mode: 'closed' }).append(frame);
  document.body.append(menu);
  document.dispatchEvent(new Event('menushown'));
}

for (const type of ['focusin', 'input']) addEventListener(type, ({ target }) => target.localName === 'input' && show());
if (location.search === '?early') show();
