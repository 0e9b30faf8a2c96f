import Sortable from 'sortablejs';

const lists = [
  ['Ash', 'Beech', 'Cedar', 'Elm'],
  ['Iris', 'Lily', 'Poppy', 'Rose'],
].map((names, index) => {
  const list = document.getElementById('root').appendChild(document.createElement('ul'));
  list.innerHTML = names.map((name) => `<li data-id="${name}" style="padding:12px">${name}</li>`).join('');
  // The first list drags natively, and the second with the pointer.
  return Sortable.create(list, { animation: 150, forceFallback: index === 1 });
});
window.state = () => lists.flatMap((list) => list.toArray());
